package io.bloomery.internal.memtable;

import static io.bloomery.rig.Version.cursorOver;
import static io.bloomery.rig.Version.drain;
import static io.bloomery.rig.Version.put;
import static org.assertj.core.api.Assertions.assertThat;

import io.bloomery.internal.entry.Entry;
import io.bloomery.internal.entry.EntryCursor;
import io.bloomery.options.KeyRange;
import io.bloomery.rig.Version;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SeekingCursorTest {
  private static final int VERSIONS = 5000;

  @ParameterizedTest
  @CsvSource({
    "false, 9999",
    "true, 9999",
    "false, 2500",
    "true, 2500",
    "false, 3",
    "true, 3",
    "false, 2",
    "true, 2"
  })
  void aScanMeetsFewVersionsOfAHotKeyAndAmongThemTheOneThatItWants(boolean reversed, int sequence) {
    List<Version> written = new ArrayList<>(List.of(put("aa", 1), put("cc", 2)));
    IntStream.rangeClosed(3, VERSIONS).forEach(i -> written.add(put("bb", i)));
    Memtable memtable = new Memtable(1 << 20);
    EntryCursor entries = cursorOver(written);
    for (Entry entry = entries.next(); entry != null; entry = entries.next()) {
      memtable.add(entry);
    }

    List<Version> met =
        drain(memtable.cursorAt(reversed ? KeyRange.all().reversed() : KeyRange.all(), sequence));

    assertThat(met)
        .hasSizeLessThan(12)
        .isSortedAccordingTo(reversed ? Version.ORDER.reversed() : Version.ORDER)
        .contains(put("aa", 1), put("cc", 2));
    if (sequence > 2) {
      assertThat(met).contains(put("bb", Math.min(sequence, VERSIONS)));
    }
  }
}
