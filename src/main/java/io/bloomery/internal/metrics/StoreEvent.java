package io.bloomery.internal.metrics;

import jdk.jfr.Category;
import jdk.jfr.DataAmount;
import jdk.jfr.Description;
import jdk.jfr.Event;
import jdk.jfr.Label;
import jdk.jfr.Name;
import jdk.jfr.StackTrace;
import jdk.jfr.Timespan;

/**
 * What all of a store's events have. They are made and ended through {@link Events}.
 *
 * <p>This class must have no methods. The recorder of Java 17 reflects on them while it loads a
 * subclass: it takes some for settings, and recurses on one that names the subclass.
 */
@Category("Bloomery")
@StackTrace(false)
public abstract class StoreEvent extends Event {
  @Label("Folder")
  @Description("The store's folder")
  String folder = "";

  /** A memtable has become a table. */
  @Name("io.bloomery.Flush")
  @Label("Flush")
  @Description("A memtable was written as a table")
  public static final class Flush extends StoreEvent {
    @Label("Memtable Size")
    @DataAmount
    long memtableBytes;

    @Label("Output Tables")
    @Description("The file that was written, unless all entries were dead")
    String outputTables = "";

    @Label("Bytes Written")
    @DataAmount
    long bytesWritten;
  }

  /** One plan of a job has been carried out. */
  @Name("io.bloomery.Merge")
  @Label("Merge")
  @Description("Tables were merged, rewritten, moved to an older run or dropped")
  public static final class Merge extends StoreEvent {
    @Label("Reason")
    String reason = "";

    @Label("Input Tables")
    String inputTables = "";

    @Label("Input Size")
    @DataAmount
    long inputBytes;

    @Label("Output Tables")
    @Description("The files that were written. None if the inputs were moved or dropped")
    String outputTables = "";

    @Label("Bytes Written")
    @DataAmount
    long bytesWritten;
  }

  /** One stall, or several short ones. */
  @Name("io.bloomery.Stall")
  @Label("Write Stall")
  @Description("Writers waited for background work. Short stalls are summed up once a second")
  public static final class Stall extends StoreEvent {
    @Label("Reason")
    @Description("What the writers waited for")
    String reason = "";

    @Label("Stopped")
    @Description("Whether they stood still until it was done, and were not only slowed")
    boolean stopped;

    @Label("Stalls")
    @Description("How many stalls this event stands for")
    long stalls;

    @Label("Time Stalled")
    @Description("The sum of those stalls, over all threads")
    @Timespan(Timespan.NANOSECONDS)
    long timeStalled;
  }
}
