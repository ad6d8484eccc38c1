package dev.mochi.runtime.telemetry;

/** Android has no Flight Recorder. */
public final class Telemetry {
  private Telemetry() {}

  public static long queryStart() {
    return 0;
  }

  public static void queryEnd(long start, long rows) {}

  public static void foreignCall(String target) {}

  public static void agentStart(Object agent) {}

  public static void agentStop(Object agent, String reason) {}

  public static void messageSend(Object agent) {}

  public static void messageReceive(Object agent) {}

  public static void programEnd() {}
}
