package io.skewjoin.optimizer.plan;

import static java.util.Collections.emptyList;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.ql.plan.BaseWork;
import org.apache.hadoop.hive.ql.plan.MapWork;
import org.apache.hadoop.hive.ql.plan.TezEdgeProperty;
import org.apache.hadoop.hive.ql.plan.TezEdgeProperty.EdgeType;
import org.apache.hadoop.hive.ql.plan.TezWork;
import org.junit.jupiter.api.Test;

/** Probe and build both feed join. */
class DagTest {
  private final TezWork work = new TezWork("test", new Configuration(false));
  private final BaseWork probe = addVertex("Map 1");
  private final BaseWork build = addVertex("Map 2");
  private final BaseWork join = addVertex("Reducer 3");

  DagTest() {
    connect(probe, join);
    connect(build, join);
  }

  @Test
  void findsACycleAndASecondEdge() {
    assertThat(new Dag(work).wouldHaveCycle(createEdges(build, probe))).isFalse();
    assertThat(new Dag(work).wouldHaveCycle(createEdges(build, join))).isTrue();
    connect(probe, build);
    assertThat(new Dag(work).wouldHaveCycle(createEdges(build, probe))).isTrue();
  }

  @Test
  void aPrunedScanWaitsForItsSource() {
    ((MapWork) build).getEventSourceTableDescMap().put(probe.getName(), emptyList());
    assertThat(new Dag(work).wouldHaveCycle(createEdges(build, probe))).isTrue();
  }

  @Test
  void anOutputKeepsAThirdOfItsSortBuffer() {
    Dag dag = new Dag(work);
    assertThat(dag.wouldExceedOutputLimit(createEdges(build, probe, probe), 100)).isFalse();
    assertThat(dag.wouldExceedOutputLimit(createEdges(build, probe, probe, probe), 100)).isTrue();
    assertThat(dag.wouldExceedOutputLimit(createEdges(build, probe), 1)).isTrue();
  }

  private BaseWork addVertex(String name) {
    BaseWork vertex = new MapWork(name);
    work.add(vertex);
    return vertex;
  }

  private void connect(BaseWork source, BaseWork consumer) {
    work.connect(source, consumer, new TezEdgeProperty(EdgeType.SIMPLE_EDGE));
  }

  private static Map<BaseWork, List<BaseWork>> createEdges(BaseWork source, BaseWork... consumers) {
    return Collections.singletonMap(source, Arrays.asList(consumers));
  }
}
