package io.skewjoin.optimizer.rewrite;

import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.ql.exec.tez.TezSessionState;
import org.apache.hadoop.hive.ql.session.SessionState;

/**
 * Starts the probe tasks as Tez starts reducers: when their input is partly done. Or they may take
 * the session's warm containers first, to wait there for a broadcast whose own tasks have none. In
 * a full queue Tez then kills those containers, and launches new ones.
 *
 * <p>Hive 4 passes a statement's Tez settings on to its DAG. Hive 3 does not.
 */
public final class SlowStart {
  private static final String SETTING = "tez.root-input-vertex-manager.enable.slow-start";

  private SlowStart() {}

  public static void enable(Configuration statement) {
    // A statement that opens a Tez session leaves its settings to all later ones.
    if (reusesSession(statement)) {
      statement.setIfUnset(SETTING, "true");
    }
  }

  private static boolean reusesSession(Configuration statement) {
    TezSessionState session = SessionState.get().getTezSession();
    String queue = statement.get("tez.queue.name");
    return session != null
        && session.isOpen()
        && (queue == null || queue.equals(session.getQueueName()));
  }
}
