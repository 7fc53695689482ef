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
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The parts of a full run, in the order in which they run and are shown. */
public enum Section {
  REAL("Real rows: each store at its defaults", Section::real),
  EVERYDAY("Everyday: each store at its defaults", Section::everyday),
  RANGES("Empty ranges", Section::ranges),
  WRITING("Writing: each store at its defaults", Section::writing),
  TIME("Reads on the layered yardstick", Timings::yardstick),
  BUDGET("One filter budget against a fixed size for each table", Budget::run),
  ADAPT("Following a hot range", HotRange::run),
  SAVED("Reads saved by filters", ReadsSaved::run),
  DEVICE("Misses from the device", Device::run),

  LIVED("Stores that are lived in", plan -> lived(plan, use -> !use.isOfTenants())),
  TENANTS("Stores of many tenants", plan -> lived(plan, Use::isOfTenants)),
  TRANSACTIONS("Writes that depend on a read", ReadThenWrite::run),
  MAPS("Typed maps against raw bytes", Section::maps),
  YCSB("YCSB", Workloads::run),
  FILTERS("The filters alone", FiltersAlone::run),
  SCALE("Ten times the rows", SelfShaped::scale);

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
    return Everyday.run(setting, List.of(PeerKind.values()), List.of(Question.values()));
  }

  private static List<Table> ranges(Plan plan) {
    return EmptyRanges.of(plan.quick(), plan.progress())
        .run(List.of(RangeWorkload.values()), true, plan.stores());
  }

  private static List<Table> writing(Plan plan) {
    int divisor = plan.quick() ? Writing.QUICK_DIVISOR : 1;
    return new Writing(
            List.of(EngineKind.values()), divisor, Writing.ROUNDS, plan.stores(), plan.progress())
        .run(List.of(io.bloomery.benchmarks.writing.Use.values()));
  }

  private static List<Table> lived(Plan plan, Predicate<Use> wanted) {
    Scale scale = plan.quick() ? Scale.QUICK : Scale.FULL;
    Bench bench = new Bench(List.of(EngineKind.values()), scale, plan.stores(), plan.progress());
    return Stream.of(Use.values()).filter(wanted).map(bench::run).toList();
  }
}
