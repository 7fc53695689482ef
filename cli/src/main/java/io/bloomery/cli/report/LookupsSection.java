package io.bloomery.cli.report;

import io.bloomery.cli.text.Figures;
import io.bloomery.internal.filter.FilterProbe;
import java.util.List;
import java.util.stream.Collectors;

/** Real lookups to step through. The page's script draws the probed bits and adds the buttons. */
final class LookupsSection {
  private static final int MAX_STEPS = 60;

  private LookupsSection() {}

  static void write(Html page, List<Walk> walks, Survey survey) {
    page.add("<section id=\"lookups\"><h2>Step through a lookup</h2>");
    page.add(
        "<p>New writes gather in memory, in the memtable. Older ones are on disk in tables, which are sorted files that are read a block at a time. A run is tables whose keys do not overlap. A get asks the memtable and then each run, newest first, and stops at the first entry for its key. The arrow keys step too.</p>");
    page.add("<div class=\"tabs\">");
    walks.forEach(walk -> page.add("<button type=\"button\">{}</button>", walk.title()));
    page.add("</div>");
    walks.forEach(walk -> lookup(page, walk));
    if (survey.misses() == 0) {
      page.add(
          "<p class=\"note\">In the measured lookups, no filter was asked about a key that its table lacks, so none could be wrong.</p>");
    } else if (!survey.metFalsePositives()) {
      page.add(
          "<p class=\"note\">There was no false positive in {} for a key that the table lacks.</p>",
          Figures.count(survey.misses(), "filter check"));
    }
    page.add("</section>");
  }

  private static void lookup(Html page, Walk walk) {
    page.add("<article class=\"lookup\">{}", walk.opening());
    List<Walk.Step> steps = walk.steps();
    if (steps.size() > MAX_STEPS) {
      page.add(
          "<p>{} before the last are left out.</p>",
          Figures.count(steps.size() - MAX_STEPS, "step"));
    }
    page.add("<ol>");
    for (int i = 0; i < steps.size(); i++) {
      if (i < MAX_STEPS - 1 || i == steps.size() - 1) {
        step(page, steps.get(i));
      }
    }
    page.add("</ol><footer><p class=\"answer\">{}</p></footer></article>", walk.answer());
  }

  private static void step(Html page, Walk.Step step) {
    page.add(
        "<li><button type=\"button\"><span>{}</span><em class=\"{}\">{}</em></button><div class=\"detail\">",
        step.place(),
        step.tone(),
        step.verdict());
    step.details().forEach(detail -> page.add("<p>{}</p>", detail));
    FilterProbe probe = step.probe();
    if (probe != null) {
      String words =
          probe.words().stream()
              .map(
                  word ->
                      Long.toHexString(word.bits())
                          + ":"
                          + Long.toHexString(word.probed())
                          + ":"
                          + word.passes())
              .collect(Collectors.joining(" "));
      page.add(
          "<div class=\"bits\" data-kind=\"{}\" data-words=\"{}\"></div>", probe.kind(), words);
    }
    page.add("</div></li>");
  }
}
