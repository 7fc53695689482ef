package io.bloomery.cli.report;

import io.bloomery.internal.filter.FilterProbe;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A real get or scan, in words, to step through.
 *
 * @param title the label of its tab
 * @param opening its heading, and what must be said before the first step
 */
record Walk(String title, Html opening, List<Step> steps, Html answer) {
  /** The visit to one memtable or run, with the filter bits to draw, if any. */
  record Step(
      String place, Tone tone, String verdict, List<String> details, @Nullable FilterProbe probe) {}
}
