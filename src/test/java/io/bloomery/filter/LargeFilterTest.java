package io.bloomery.filter;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.management.ThreadMXBean;
import io.bloomery.rig.ChildJvm;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LargeFilterTest {
  @TempDir Path folder;

  /** Writes a filter of 129 MiB, forgets it, and reads it back. */
  static final class RoundTrip {
    private RoundTrip() {}

    public static void main(String[] arguments) throws IOException {
      Path file = Path.of(arguments[0]);
      write(file);
      try (InputStream in = Files.newInputStream(file)) {
        BloomFilter filter = BloomFilter.readFrom(in);
        System.out.println(LongStream.range(0, 2000).filter(filter::mightContain).count());
      }
    }

    private static void write(Path file) throws IOException {
      BloomFilter filter = BloomFilter.withShape(129L << 23, 7);
      LongStream.range(0, 1000).forEach(filter::add);
      try (OutputStream out = Files.newOutputStream(file)) {
        filter.writeTo(out);
      }
    }
  }

  @Test
  void aFilterThatFillsMostOfTheHeapCanBeRead() throws Exception {
    try (ChildJvm child =
        ChildJvm.withFlags(List.of("-Xmx220m"), RoundTrip.class, folder.resolve("filter"))) {
      assertThat(child.finish()).containsExactly("1000");
    }
  }

  @Test
  void aFalseLengthAllocatesLittle() throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    new StoredFilter(StoredFilter.Kind.BLOOM, 7, KeyFilter.MAX_BITS, new long[1 << 17])
        .writeTo(out);
    InputStream oneMebibyte = new ByteArrayInputStream(out.toByteArray());
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    long before = threads.getCurrentThreadAllocatedBytes();

    assertThatThrownBy(() -> BloomFilter.readFrom(oneMebibyte)).isInstanceOf(EOFException.class);

    assertThat(threads.getCurrentThreadAllocatedBytes() - before).isLessThan(16 << 20);
  }
}
