package io.bloomery.cli.lesson;

import io.bloomery.cli.flags.JsonFlag;
import io.bloomery.cli.input.InputFlags;
import io.bloomery.cli.input.RowSource;
import io.bloomery.cli.scratch.ScratchFolder;
import io.bloomery.cli.text.ExitStatus;
import io.bloomery.cli.text.Figures;
import io.bloomery.cli.text.Terminal;
import io.bloomery.cli.text.ToolException;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Runs one lesson, or lists them all. */
@Command(
    name = "lesson",
    description = "Run a short experiment about filters or the tree.",
    footer = {
      "",
      "Examples:",
      "  bloomery lesson",
      "  bloomery lesson lsm",
      "  bloomery lesson bits ada grace edsger --bits 24 --hashes 2",
      "  bloomery lesson hyphenation testdata/words.txt"
    })
public final class LessonCommand implements Callable<Integer> {
  enum Name {
    BITS("A tiny filter, step by step. Takes your own words, --bits and --hashes"),
    HYPHENATION("Bloom's example of 1970, on a real store. Takes a word list"),
    BLOCKLIST("A small local filter before an exact check"),
    CACHE("Caching an object only on its second request"),
    WALLET("Bitcoin's light-client filters, and how one gave wallets away"),
    DELETION("Why bits cannot be cleared, and what removal costs"),
    LSM("A dozen keys through the log, a flush, an overwrite, a deletion and a merge"),
    COMPACTION("Merges as they happen, and what they trade, with filters and without"),
    RANGES("Why a Bloom filter cannot say that a range is empty, and what can");

    private final String summary;

    Name(String summary) {
      this.summary = summary;
    }

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  @Parameters(
      index = "0",
      arity = "0..1",
      paramLabel = "NAME",
      description = "${COMPLETION-CANDIDATES}. With none, they are listed.")
  @Nullable Name name;

  @Parameters(
      index = "1..*",
      paramLabel = "INPUT",
      description = "Words for bits, or a file for hyphenation.")
  List<String> inputs = List.of();

  @Option(
      names = "--bits",
      paramLabel = "M",
      description = "For bits: the filter's size, up to 64. Default: 18.")
  @Nullable Integer bits;

  @Option(
      names = "--hashes",
      paramLabel = "K",
      description = "For bits: the hashes of each word, up to 8. Default: 3.")
  @Nullable Integer hashes;

  @Mixin InputFlags inputFlags;
  @Mixin JsonFlag json;

  private final Terminal terminal;

  public LessonCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() {
    json.print(terminal, result -> teach(name, new Board(result)));
    return ExitStatus.DONE;
  }

  private void teach(@Nullable Name lesson, Board board) {
    if (lesson == null) {
      Results lessons = new Results("lessons").text("Lesson").text("About");
      Stream.of(Name.values()).forEach(each -> lessons.row(each, each.summary));
      board.show(lessons);
      return;
    }
    int allowed = lesson == Name.BITS ? BitsLesson.MAX_WORDS : lesson == Name.HYPHENATION ? 1 : 0;
    if (inputs.size() > allowed) {
      throw new ToolException(
          "the %s lesson takes %s"
              .formatted(
                  lesson,
                  allowed == 0 ? "no input" : "at most " + Figures.count(allowed, "input")));
    }
    if (lesson != Name.BITS && (bits != null || hashes != null)) {
      throw new ToolException("only the bits lesson takes --bits and --hashes");
    }
    switch (lesson) {
      case BITS ->
          new BitsLesson(
                  Objects.requireNonNullElse(bits, 18), Objects.requireNonNullElse(hashes, 3))
              .teach(board, inputs);
      case HYPHENATION -> teachHyphenation(board);
      case BLOCKLIST -> BlocklistLesson.teach(board);
      case CACHE -> CacheLesson.teach(board);
      case WALLET -> WalletLesson.teach(board);
      case DELETION -> DeletionLesson.teach(board);
      case LSM -> LsmLesson.teach(board);
      case COMPACTION -> CompactionLesson.teach(board);
      case RANGES -> new RangesLesson(board).teach();
    }
  }

  private void teachHyphenation(Board board) {
    try (ScratchFolder folder = new ScratchFolder();
        RowSource list = inputs.isEmpty() ? null : inputFlags.open(inputs.get(0), terminal)) {
      HyphenationLesson.teach(board, list, folder.path());
    }
  }
}
