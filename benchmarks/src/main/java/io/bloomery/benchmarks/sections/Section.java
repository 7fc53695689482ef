package io.bloomery.benchmarks.sections;

import io.bloomery.benchmarks.engine.EngineKind;
import io.bloomery.benchmarks.engine.PeerKind;
import io.bloomery.benchmarks.everyday.Everyday;
import io.bloomery.benchmarks.everyday.Question;
import io.bloomery.benchmarks.everyday.Setting;
import io.bloomery.benchmarks.lived.Bench;
import io.bloomery.benchmarks.lived.Scale;
import io.bloomery.benchmarks.lived.Use;
import io.bloomery.benchmarks.ranges.EmptyRanges;
import io.bloomery.benchmarks.ranges.RangeWorkload;
import io.bloomery.benchmarks.real.MapCosts;
import io.bloomery.benchmarks.real.RealRows;
import io.bloomery.benchmarks.real.Source;
import io.bloomery.benchmarks.report.SectionResult;
import io.bloomery.benchmarks.report.Table;
import io.bloomery.benchmarks.writing.Writing;
import io.bloomery.benchmarks.yardstick.Machine;
import io.bloomery.benchmarks.yardstick.Rounds;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.Stream;

/** The parts of a full run, in the order in which they run and are shown. */
public enum Section {
  REAL("How fast and how small is it with real rows?", Section::real),
  EVERYDAY("How does it compare with RocksDB, LMDB and MVStore?", Section::everyday),
  RANGES("What does an empty range cost?", Section::ranges),
  WRITING("What does writing cost?", Section::writing),
  BUDGET("Are Ribbon filters worth it?", Budget::run),
  ADAPT("Does filter memory follow the misses?", HotRange::run),
  SAVED("How many reads do filters save?", ReadsSaved::run),
  DEVICE("How long does a miss take with nothing cached?", Device::run),
  LIVED("How does a store hold up over time?", Section::lived),
  TRANSACTIONS("What does a transaction cost?", ReadThenWrite::run),
  MAPS("What does a typed map cost?", Section::maps),
  YCSB("How does it do on YCSB?", Workloads::run),
  FILTERS("How do the filters compare with other libraries?", FiltersAlone::run),
  SCALE("What happens with ten times the rows?", SelfShaped::scale);

  private final String title;

  @SuppressWarnings("ImmutableEnumChecker") // Functions without state.
  private final Function<Plan, List<Table>> experiment;

  Section(String title, Function<Plan, List<Table>> experiment) {
    this.title = title;
    this.experiment = experiment;
  }

  /** Returns the name that is typed and saved. */
  public String label() {
    return name().toLowerCase(Locale.ROOT);
  }

  public static List<String> labels() {
    return Stream.of(values()).map(Section::label).toList();
  }

  public SectionResult run(Plan plan) {
    long start = System.nanoTime();
    List<Table> tables = experiment.apply(plan);
    long seconds = TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - start);
    return new SectionResult(title, Machine.describe(), plan.quick(), seconds, tables);
  }

  private static List<Table> real(Plan plan) {
    return new RealRows(List.of(EngineKind.values()), plan.quick(), plan.stores(), plan.progress())
        .run(Stream.of(Source.values()).filter(Source::isInstalled).toList());
  }

  private static List<Table> maps(Plan plan) {
    int orders = plan.rows() / 5 * 2;
    Rounds rounds = plan.rounds().splitInto(10);
    return List.of(new MapCosts(orders, rounds, plan.stores(), plan.progress()).run());
  }

  private static List<Table> everyday(Plan plan) {
    Setting setting = Setting.of(plan.rows() / 5 * 4, plan.quick(), plan.stores(), plan.progress());
    return List.of(Everyday.run(setting, List.of(PeerKind.values()), List.of(Question.values())));
  }

  private static List<Table> ranges(Plan plan) {
    return EmptyRanges.of(plan.quick(), plan.progress())
        .run(List.of(RangeWorkload.values()), plan.stores());
  }

  private static List<Table> writing(Plan plan) {
    int divisor = plan.quick() ? Writing.QUICK_DIVISOR : 1;
    return new Writing(
            List.of(EngineKind.values()), divisor, Writing.ROUNDS, plan.stores(), plan.progress())
        .run(List.of(io.bloomery.benchmarks.writing.Use.values()));
  }

  private static List<Table> lived(Plan plan) {
    Scale scale = plan.quick() ? Scale.QUICK : Scale.FULL;
    Bench bench = new Bench(List.of(EngineKind.values()), scale, plan.stores(), plan.progress());
    return List.of(bench.run(List.of(Use.values())));
  }
}
