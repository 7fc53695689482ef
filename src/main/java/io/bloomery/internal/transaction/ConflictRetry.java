package io.bloomery.internal.transaction;

import io.bloomery.error.ConflictException;
import io.bloomery.internal.entry.Mutation;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Makes sure that {@code transact} ends. It runs the user's function again after each conflict, and
 * other writers could win every time. So after a few conflicts each try gets a turn from the {@link
 * WriterGate}, for the keys that the earlier tries have read. For one thread.
 */
public final class ConflictRetry implements AutoCloseable {
  private static final int BEFORE_TAKING_A_TURN = 3;
  private static final int AT_MOST = 32;

  /** A function that has read new keys in so many turns gets the next for the whole store. */
  private static final int TURNS_WITH_NEW_KEYS = 3;

  private final WriterGate gate;
  private WriterGate.@Nullable Turn turn;
  private int conflicts;
  private int turnsWithNewKeys;

  ConflictRetry(WriterGate gate) {
    this.gate = gate;
  }

  /**
   * Hears of a conflict, and asks for the next try's turn.
   *
   * @param isByWrite false if a key that was read has expired, or has come back with the clock
   */
  void conflicted(ReadSet read, List<Mutation> written, boolean isByWrite) {
    WriterGate.Turn last = turn;
    // A write can spoil a turn that held only if it was already past the gate, is to a key that
    // the turn did not cover, or comes from an earlier turn. All three run out, so such a conflict
    // is no reason to give up.
    if (last == null || !last.hasHeld() || !isByWrite) {
      conflicts++;
    }
    if (conflicts < BEFORE_TAKING_A_TURN || conflicts == AT_MOST) {
      return;
    }
    KeyRanges reads = last == null ? KeyRanges.NONE : last.reads();
    KeyRanges latest = read.all();
    if (!reads.containsAll(latest)) {
      boolean keepsMoving = last != null && ++turnsWithNewKeys >= TURNS_WITH_NEW_KEYS;
      reads = keepsMoving ? KeyRanges.ALL : reads.plus(latest);
    }
    WriterGate.Turn next =
        new WriterGate.Turn(reads, new KeyRanges(written.stream().map(KeyRanges.Range::of)));
    if (last == null) {
      gate.ask(next);
    } else {
      gate.renew(last, next);
    }
    turn = next;
  }

  /** Returns when the next try may start, or throws if there is to be none. */
  public void awaitNextTry() {
    if (conflicts == AT_MOST) {
      throw new ConflictException(
          "the transaction conflicted "
              + AT_MOST
              + " times, though other writers were held back: its function runs for over a second, or a key that it reads expires while it runs");
    }
    if (turn != null) {
      turn.await();
    }
  }

  @Override
  public void close() {
    if (turn != null) {
      gate.end(turn);
      turn = null;
    }
  }
}
