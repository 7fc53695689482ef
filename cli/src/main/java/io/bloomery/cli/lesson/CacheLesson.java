package io.bloomery.cli.lesson;

import io.bloomery.filter.BloomFilter;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.LongPredicate;

/** From Maggs and Sitaraman, "Algorithmic Nuggets in Content Delivery" (2015). */
final class CacheLesson {
  private static final int OBJECTS = 200_000;
  private static final double REQUESTED_ONCE = 0.74;
  private static final int MAX_REQUESTS = 5_000;
  private static final double RATE = 0.01;

  private record Outcome(long writes, double hitRate) {}

  private CacheLesson() {}

  static void teach(Board board) {
    List<Long> requests = generateRequests();
    board.say(
        """
        Akamai found that nearly three quarters of its objects were requested only once. Writing
        those to a cache wears the disk and pushes out better ones. So a filter remembers what has
        been seen, and an object is admitted on its second request.

        Here are %,d generated requests for %,d objects, about 74%% of them wanted once.
        The cache evicts what was used least recently.
        The rows "in theory" remember what was seen in an exact set, which has no false positives
        and needs far more memory than the filter.""",
        requests.size(), OBJECTS);
    Results results =
        new Results("caches")
            .count("Room for")
            .text("Admit")
            .share("Hit rate")
            .count("Disk writes")
            .charted();
    for (int room : new int[] {OBJECTS / 20, OBJECTS}) {
      BloomFilter filter = BloomFilter.create(OBJECTS, RATE);
      Set<Long> exact = new HashSet<>();
      // An add returns true for a key that is certainly new.
      Map<String, LongPredicate> policies = new LinkedHashMap<>();
      policies.put("always", object -> true);
      policies.put("second time, by filter", object -> !filter.add(object));
      policies.put("second time, in theory", object -> !exact.add(object));
      policies.forEach(
          (name, admits) -> {
            Outcome outcome = serve(requests, room, admits);
            results.row(room, name, outcome.hitRate, outcome.writes);
          });
    }
    board.show(results);
    board.say(
        """
        The price is one more miss for every object that does come back. A small cache wins that
        back by keeping better objects; one with room for all of them cannot.""");
  }

  private static Outcome serve(List<Long> requests, int room, LongPredicate admits) {
    Set<Long> leastRecentFirst = new LinkedHashSet<>();
    long hits = 0;
    long writes = 0;
    for (long object : requests) {
      if (leastRecentFirst.remove(object)) {
        hits++;
        leastRecentFirst.add(object);
      } else if (admits.test(object)) {
        writes++;
        leastRecentFirst.add(object);
        if (leastRecentFirst.size() > room) {
          leastRecentFirst.remove(leastRecentFirst.iterator().next());
        }
      }
    }
    return new Outcome(writes, (double) hits / requests.size());
  }

  /** Among the objects that come back, a few are very popular: counts follow a power law. */
  private static List<Long> generateRequests() {
    Random random = new Random(2015);
    List<Long> requests = new ArrayList<>();
    for (long object = 0; object < OBJECTS; object++) {
      int count =
          random.nextDouble() < REQUESTED_ONCE
              ? 1
              : (int) Math.min(MAX_REQUESTS, 2 / (1 - random.nextDouble()));
      requests.addAll(Collections.nCopies(count, object));
    }
    Collections.shuffle(requests, random);
    return requests;
  }
}
