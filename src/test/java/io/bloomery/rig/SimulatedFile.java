package io.bloomery.rig;

import java.util.Arrays;
import java.util.SplittableRandom;

/** One file's bytes, in the system's cache and on the device. Arrays are shared, never changed. */
final class SimulatedFile {
  private final int pageBytes;
  private byte[] cached;
  private byte[] stored;

  /** The system believes that the bytes before this offset are on the device. */
  private int clean;

  SimulatedFile(int pageBytes, byte[] durable) {
    this.pageBytes = pageBytes;
    this.cached = durable;
    this.stored = durable;
    this.clean = durable.length;
  }

  byte[] bytes() {
    return cached;
  }

  void append(byte[] data, int length) {
    int end = cached.length;
    cached = Arrays.copyOf(cached, end + length);
    System.arraycopy(data, 0, cached, end, length);
  }

  void empty() {
    cached = new byte[0];
    clean = 0;
  }

  void sync() {
    byte[] next = Arrays.copyOf(stored, cached.length);
    int from = clean == cached.length ? clean : clean - clean % pageBytes;
    System.arraycopy(cached, from, next, from, cached.length - from);
    stored = next;
    clean = cached.length;
  }

  /** As on Linux, pages that were not written count as clean, so no later sync writes them. */
  void failSync(SplittableRandom random) {
    stored = torn(random);
    clean = cached.length;
  }

  SimulatedFile afterKill() {
    SimulatedFile copy = new SimulatedFile(pageBytes, stored);
    copy.cached = cached;
    copy.clean = clean;
    return copy;
  }

  SimulatedFile afterPowerLoss(SplittableRandom random) {
    return new SimulatedFile(pageBytes, torn(random));
  }

  /** The length and each dirty page reach the device or not. A hole reads as zeros or as noise. */
  private byte[] torn(SplittableRandom random) {
    if (clean == cached.length && stored.length <= clean) {
      return stored;
    }
    int length =
        switch (random.nextInt(4)) {
          case 0 -> stored.length;
          case 1 -> random.nextInt(Math.min(stored.length, cached.length), cached.length + 1);
          default -> cached.length;
        };
    byte[] next = new byte[length];
    if (random.nextBoolean()) {
      random.nextBytes(next);
    }
    System.arraycopy(stored, 0, next, 0, Math.min(stored.length, length));
    double survival = random.nextBoolean() ? 0.5 : 0.9;
    int end = Math.min(length, cached.length);
    for (int page = clean - clean % pageBytes; page < end; page += pageBytes) {
      if (random.nextDouble() < survival) {
        System.arraycopy(cached, page, next, page, Math.min(pageBytes, end - page));
      }
    }
    return next;
  }
}
