package io.bloomery.internal.transaction;

import io.bloomery.error.ConflictException;
import io.bloomery.internal.write.Turns;

/**
 * Makes sure that the tries of one piece of work end. Optimism alone could lose to other writers
 * for ever, so after a few conflicts the work takes a turn in which they wait. For one thread.
 */
public final class Tries implements AutoCloseable {
  private static final int BEFORE_TAKING_A_TURN = 3;
  private static final int AT_MOST = 32;

  private final Turns turns;
  private int conflicts;
  private boolean hasTurn;

  Tries(Turns turns) {
    this.turns = turns;
  }

  /** Returns when the next try may start, or throws if there is to be none. */
  public void conflicted() {
    if (++conflicts == AT_MOST) {
      throw new ConflictException(
          "the transaction conflicted "
              + AT_MOST
              + " times, though other writers were held back: its function runs for over a second, or a key that it reads expires while it runs");
    }
    if (conflicts >= BEFORE_TAKING_A_TURN && !hasTurn) {
      hasTurn = turns.take();
    }
  }

  @Override
  public void close() {
    if (hasTurn) {
      hasTurn = false;
      turns.giveBack();
    }
  }
}
