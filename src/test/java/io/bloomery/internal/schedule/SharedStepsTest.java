package io.bloomery.internal.schedule;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class SharedStepsTest {
  private static final SharedSteps.Help THREAD =
      new SharedSteps.Help(task -> new Thread(task).start(), () -> true);

  private final CompletableFuture<Void> hasHelperBegun = new CompletableFuture<>();

  @Test
  void aHelperThatComesLateFindsNothingLeft() {
    List<Runnable> queued = new ArrayList<>();
    AtomicInteger done = new AtomicInteger();

    new SharedSteps(Collections.nCopies(5, done::incrementAndGet))
        .run(new SharedSteps.Help(queued::add, () -> true));
    assertThat(done).hasValue(5);
    assertThat(queued).hasSize(2);

    queued.forEach(Runnable::run);
    assertThat(done).hasValue(5);
  }

  @Test
  void aHelpersFailureIsTheJobs() {
    Runnable fails =
        () -> {
          hasHelperBegun.complete(null);
          throw new OutOfMemoryError("planted");
        };

    assertThatThrownBy(() -> new SharedSteps(List.of(hasHelperBegun::join, fails)).run(THREAD))
        .hasMessage("planted");
  }

  @Test
  void aJobThatFailsWaitsForTheHelpersStep() {
    Thread owner = Thread.currentThread();
    AtomicBoolean isFailing = new AtomicBoolean();
    AtomicBoolean hasHelperEnded = new AtomicBoolean();
    Runnable fails =
        () -> {
          hasHelperBegun.join();
          isFailing.set(true);
          throw new IllegalStateException("planted");
        };
    Runnable slow =
        () -> {
          hasHelperBegun.complete(null);
          while (!isFailing.get() || owner.getState() == Thread.State.RUNNABLE) {
            Thread.onSpinWait();
          }
          hasHelperEnded.set(true);
        };

    assertThatThrownBy(() -> new SharedSteps(List.of(fails, slow)).run(THREAD))
        .hasMessage("planted");
    assertThat(hasHelperEnded).isTrue();
  }
}
