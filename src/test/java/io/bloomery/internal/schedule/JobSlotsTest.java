package io.bloomery.internal.schedule;

import static io.bloomery.rig.Fixtures.key;
import static org.assertj.core.api.Assertions.assertThat;

import io.bloomery.Store;
import io.bloomery.internal.engine.ToolDoor;
import io.bloomery.internal.version.SortedRun;
import io.bloomery.internal.version.Tree;
import io.bloomery.options.Options;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JobSlotsTest {
  @Test
  void aRunThatIsTakenOrHasChangedSinceThePlanCannotBeClaimed(@TempDir Path folder) {
    try (Store store = Store.open(folder, Options.builder().autoCompaction(false).build())) {
      for (int i = 0; i < 3; i++) {
        store.put(key(i), key(i));
        store.flush();
      }
      Tree planned = ToolDoor.viewOf(store).tree();
      SortedRun moved = planned.run(1);
      // The oldest run gains a table, and still has all those that the plan knew.
      Tree now =
          planned.withCompacted(Set.copyOf(moved.tables()), Map.of(planned.run(2), moved.tables()));
      JobSlots slots = new JobSlots(() -> now);

      assertThat(slots.claim(Job.COMPACTION, List.of(planned.run(2)))).isFalse();
      assertThat(slots.claim(Job.COMPACTION, List.of(now.run(1)))).isTrue();
      assertThat(slots.claim(Job.SECOND_COMPACTION, now.runs())).isFalse();
      assertThat(slots.claim(Job.SECOND_COMPACTION, List.of(planned.run(0)))).isTrue();
    }
  }
}
