package io.bloomery.kafka;

import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import kafka.tools.StorageTool;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.common.utils.Utils;

/** Runs a broker from a file of settings, until its standard input ends. */
final class BrokerMain {
  static final String READY = "ready";

  private BrokerMain() {}

  public static void main(String[] args) throws IOException {
    String[] format = {"format", "--config", args[0], "--cluster-id=" + Uuid.randomUuid()};
    StorageTool.execute(format, new PrintStream(OutputStream.nullOutputStream()));
    new KafkaRaftServer(KafkaConfig.fromProps(Utils.loadProps(args[0])), Time.SYSTEM).startup();
    System.out.println(READY);
    System.in.transferTo(OutputStream.nullOutputStream());
    Runtime.getRuntime().halt(0);
  }
}
