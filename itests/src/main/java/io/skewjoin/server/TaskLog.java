package io.skewjoin.server;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.util.stream.Collectors.toList;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.tez.common.counters.TaskCounter;
import org.apache.tez.common.counters.TezCounter;
import org.apache.tez.common.counters.TezCounters;
import org.apache.tez.dag.app.AppContext;
import org.apache.tez.dag.history.DAGHistoryEvent;
import org.apache.tez.dag.history.HistoryEvent;
import org.apache.tez.dag.history.events.TaskAttemptFinishedEvent;
import org.apache.tez.dag.history.events.VertexInitializedEvent;
import org.apache.tez.dag.history.recovery.RecoveryService;
import org.apache.tez.dag.records.TezVertexID;

/**
 * Has Tez's application master append each finished task to a local file. It poses as the recovery
 * service because local mode allows only Tez's own history service, which writes too late.
 */
public final class TaskLog extends RecoveryService {
  /** Each session sets this before its first query. */
  static final String FILE_SETTING = "tez.am.task-log.file";

  private static final Pattern JOIN_OUTPUT_COUNTER =
      Pattern.compile("RECORDS_OUT_OPERATOR_\\w*JOIN_\\d+");

  private final AppContext master;
  private final Map<TezVertexID, String> vertexNames = new HashMap<>();

  public TaskLog(AppContext master) {
    super(master);
    this.master = master;
  }

  /** The tasks that have finished since the last call. */
  static List<TaskAttempt> drain(Path file) throws IOException {
    if (!Files.exists(file)) {
      return Collections.emptyList();
    }
    List<TaskAttempt> tasks =
        Files.readAllLines(file).stream().map(TaskAttempt::new).collect(toList());
    Files.delete(file);
    return tasks;
  }

  @Override
  public synchronized void handle(DAGHistoryEvent wrapper) throws IOException {
    super.handle(wrapper);
    HistoryEvent event = wrapper.getHistoryEvent();
    if (event instanceof VertexInitializedEvent) {
      VertexInitializedEvent vertex = (VertexInitializedEvent) event;
      vertexNames.put(vertex.getVertexID(), vertex.getVertexName());
    } else if (event instanceof TaskAttemptFinishedEvent) {
      append(master.getCurrentDAGID().getId(), (TaskAttemptFinishedEvent) event);
    }
  }

  private void append(int dag, TaskAttemptFinishedEvent attempt) throws IOException {
    TezCounters counters = attempt.getCounters();
    String file = getConfig().get(FILE_SETTING);
    if (file == null || counters == null || attempt.getStartTime() <= 0) {
      return;
    }
    TezVertexID vertex = attempt.getTaskAttemptID().getTaskID().getVertexID();
    String name = vertexNames.getOrDefault(vertex, vertex.toString());
    // Tez counts sorted and unsorted input apart. A mapper's unsorted input includes its scan.
    long rows =
        name.startsWith("Reducer")
            ? counters.findCounter(TaskCounter.REDUCE_INPUT_RECORDS).getValue()
                + counters.findCounter(TaskCounter.INPUT_RECORDS_PROCESSED).getValue()
            : 0;
    long joinedRows = 0;
    for (TezCounter counter : counters.getGroup("HIVE")) {
      if (JOIN_OUTPUT_COUNTER.matcher(counter.getName()).matches()) {
        joinedRows = Math.max(joinedRows, counter.getValue());
      }
    }
    String line =
        TaskAttempt.formatCsv(
            dag,
            name,
            attempt.getTaskAttemptID().getId(),
            attempt.getStartTime(),
            attempt.getFinishTime(),
            rows,
            counters.findCounter(TaskCounter.SHUFFLE_BYTES).getValue(),
            joinedRows);
    Files.write(Paths.get(file), Collections.singleton(line), CREATE, APPEND);
  }
}
