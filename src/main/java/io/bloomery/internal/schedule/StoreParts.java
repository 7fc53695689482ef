package io.bloomery.internal.schedule;

import io.bloomery.internal.compaction.Installer;
import io.bloomery.internal.compaction.TablePipeline;
import io.bloomery.internal.metrics.Counters;
import io.bloomery.internal.metrics.Events;
import io.bloomery.internal.version.Health;
import io.bloomery.internal.version.Timeline;
import io.bloomery.internal.version.Tree;
import io.bloomery.internal.version.VersionSet;
import io.bloomery.internal.version.View;
import io.bloomery.internal.write.DiskReserve;
import io.bloomery.internal.write.Logs;
import io.bloomery.options.Options;

/** The parts of one store that its jobs work with. */
public record StoreParts(
    Options options,
    VersionSet versions,
    Timeline timeline,
    Health health,
    Counters counters,
    Events events,
    WorkListener listener,
    Logs logs,
    DiskReserve reserve,
    TablePipeline pipeline,
    Installer installer) {

  View view() {
    return versions.lastView();
  }

  Tree tree() {
    return view().tree();
  }
}
