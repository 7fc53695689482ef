package io.bloomery.cli.report;

import io.bloomery.cli.inspect.Visit;
import io.bloomery.cli.text.Figures;
import io.bloomery.internal.filter.FilterProbe;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Real lookups to step through. The page's script draws the probed bits and adds the buttons. */
final class LookupsSection {
  private static final int MAX_STEPS = 60;

  private LookupsSection() {}

  static void write(Html page, Map<Survey.Kind, Survey.Example> examples, Survey survey) {
    page.add("<section id=\"lookups\"><h2>Step through a lookup</h2>");
    page.add(
        "<p>A get asks the memtable, which has the newest rows in memory, and then each sorted run of files, from the newest on. It stops at the first entry for its key, or at a range deletion that covers it. The arrow keys step too.</p>");
    page.add("<div class=\"tabs\">");
    examples
        .keySet()
        .forEach(
            kind ->
                page.add(
                    "<button type=\"button\" data-shows=\"{}\">{}</button>", kind, kind.title));
    page.add("</div>");
    examples.forEach((kind, example) -> lookup(page, kind, example, survey));
    if (survey.checks() == 0) {
      page.add(
          "<p class=\"note\">No filter was asked about a key that its table lacks, so none could be wrong.</p>");
    } else if (!survey.metFalsePositives()) {
      page.add(
          "<p class=\"note\">There was no false positive in {}.</p>",
          Figures.count(survey.checks(), "filter check"));
    }
    page.add("</section>");
  }

  private static void lookup(Html page, Survey.Kind kind, Survey.Example example, Survey survey) {
    page.add(
        "<article class=\"lookup\" id=\"{}\"><h3>get <code>{}</code></h3><ol>",
        kind,
        example.key());
    List<Visit> visits = example.visits();
    for (int i = 0; i < visits.size(); i++) {
      if (i < MAX_STEPS - 1 || i == visits.size() - 1) {
        step(page, visits.get(i), survey);
      }
    }
    page.add("</ol>");
    if (visits.size() > MAX_STEPS) {
      page.add(
          "<p class=\"note\">{} before the last are left out.</p>",
          Figures.count(visits.size() - MAX_STEPS, "step"));
    }
    String reads = Visit.blockReads(visits);
    String value = example.value();
    if (value == null) {
      page.add("<p class=\"answer\">The key is absent. That took {}.</p>", reads);
    } else if (value.isEmpty()) {
      page.add(
          "<p class=\"answer\">The key is present, with an empty value. That took {}.</p>", reads);
    } else {
      page.add("<p class=\"answer\">The value is <code>{}</code>. That took {}.</p>", value, reads);
    }
    page.add("</article>");
  }

  private static void step(Html page, Visit visit, Survey survey) {
    String tone =
        visit.isWasted()
            ? "costly"
            : visit.isAnswer() ? "found" : visit.probe() != null ? "good" : "quiet";
    page.add(
        "<li><button type=\"button\"><span>{}</span><em class=\"{}\">{}</em></button><div class=\"detail\">",
        visit.place(),
        tone,
        visit.verdict());
    survey.detailsOf(visit).forEach(detail -> page.add("<p>{}</p>", detail));
    FilterProbe probe = visit.probe();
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
