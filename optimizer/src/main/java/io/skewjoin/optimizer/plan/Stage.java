package io.skewjoin.optimizer.plan;

import static java.util.stream.Collectors.toList;

import java.io.IOException;
import java.util.List;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.exec.Task;
import org.apache.hadoop.hive.ql.parse.ParseContext;
import org.apache.hadoop.hive.ql.plan.BaseWork;

/** One job of a statement, a Tez DAG or a MapReduce job, as Hive has finished planning it. */
public interface Stage {
  /** The task that the plug-in's own task must come before. */
  Task<?> getTask();

  /** The task that runs the stage: {@link #getTask}, or one of the choices in it. */
  default Task<?> getJob() {
    return getTask();
  }

  List<BaseWork> getWorks();

  default List<Operator<?>> getOperators() {
    return getWorks().stream().flatMap(work -> work.getAllOperators().stream()).collect(toList());
  }

  void addTo(OperatorGraph graph);

  /** The shuffle joins, upstream first, with any sinks that earlier rewrites have added. */
  List<Exchange> getExchanges();

  Exchange getExchange(String name);

  /** If {@code isAboutToRun}, it may list the inputs' files. */
  ExchangeLimits getLimits(
      Exchange exchange, int probeSide, ParseContext context, boolean isAboutToRun)
      throws IOException;

  /** One of the plug-in's counters, after the stage has run. */
  long getCounter(String name);
}
