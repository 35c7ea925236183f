package io.skewjoin.optimizer.rule;

import static java.util.Collections.emptyList;
import static java.util.Collections.singletonList;
import static java.util.stream.Collectors.toList;

import io.skewjoin.optimizer.hint.Column;
import io.skewjoin.optimizer.hint.HintException;
import io.skewjoin.optimizer.hint.Literal;
import io.skewjoin.optimizer.hint.Relation;
import io.skewjoin.optimizer.hint.Scan;
import io.skewjoin.optimizer.hint.SkewHint;
import io.skewjoin.optimizer.plan.Catalog;
import io.skewjoin.optimizer.plan.Exchange;
import io.skewjoin.optimizer.plan.ExchangeLimits;
import io.skewjoin.optimizer.plan.Expressions;
import io.skewjoin.optimizer.plan.OperatorGraph;
import io.skewjoin.optimizer.plan.Operators;
import io.skewjoin.optimizer.plan.Settings;
import io.skewjoin.optimizer.stats.HotKey;
import io.skewjoin.optimizer.stats.KeySample;
import io.skewjoin.optimizer.stats.KeyStatistics;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hive.ql.CompilationOpContext;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.exec.OperatorFactory;
import org.apache.hadoop.hive.ql.metadata.Table;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeGenericFuncDesc;
import org.apache.hadoop.hive.ql.plan.FileSinkDesc;
import org.apache.hadoop.hive.ql.plan.JoinCondDesc;
import org.apache.hadoop.hive.ql.plan.JoinDesc;
import org.apache.hadoop.hive.ql.plan.OperatorDesc;
import org.apache.hadoop.hive.ql.plan.ReduceSinkDesc;
import org.apache.hadoop.hive.ql.plan.ReduceWork;
import org.apache.hadoop.hive.ql.plan.Statistics;
import org.apache.hadoop.hive.ql.plan.TableDesc;
import org.apache.hadoop.hive.ql.plan.TableScanDesc;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDF;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorFactory;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoFactory;
import org.apache.hadoop.io.IntWritable;

/**
 * The plan of {@code a JOIN b ON a.k = b.k} with the hint {@code skewjoin(a)}, from Hive's own
 * operators. Key 7 has 80% of a's rows. A test changes one thing, and then asks for the decision.
 */
final class JoinFixture {
  static final TypeInfo INT = TypeInfoFactory.intTypeInfo;

  final CompilationOpContext context = new CompilationOpContext();
  final ExchangeLimits limits = new ExchangeLimits();
  final Configuration conf = new Configuration(false);
  final List<Operator<ReduceSinkDesc>> sinks = new ArrayList<>();
  final List<KeySample> samples = new ArrayList<>();

  final ReduceWork consumer = new ReduceWork();
  final List<SkewHint> hints = new ArrayList<>();
  final List<Integer> sampledSides = new ArrayList<>();
  Operator<?> join;
  JoinDesc joinDesc;
  KeySample literals;
  boolean isShuffleJoin = true;
  boolean isAutomatic;

  JoinFixture() {
    limits.reducerCount = 10;
    limits.probeTaskCount = 10;
    limits.broadcastBytes = 10_000;
    conf.setLong("hive.exec.reducers.bytes.per.reducer", 100_000);
    addSide("a", 1_000_000, createSample(7, 0.8));
    addSide("b", 100_000, createSample(7, 0.0001));
    setJoin(new JoinDesc(), JoinDesc.INNER_JOIN);
    hints.add(createHint("a", emptyList(), emptyList()));
  }

  void addSide(String table, long bytes, KeySample sample) {
    TableScanDesc scanDesc = new TableScanDesc(table, new Table("default", table));
    ReduceSinkDesc sink = new ReduceSinkDesc();
    sink.setKeyCols(createList(getColumn("k")));
    sink.setPartitionCols(createList(getColumn("k")));
    sink.setValueCols(createList(getColumn("v")));
    sink.setOutputKeyColumnNames(createList("k"));
    sink.setOutputValueColumnNames(createList("v"));
    Statistics statistics = new Statistics();
    statistics.setNumRows(bytes / 10);
    statistics.setDataSize(bytes);
    sinks.add(Operators.append(OperatorFactory.get(context, scanDesc), sink));
    sink.setStatistics(statistics);
    samples.add(sample);
  }

  /** The descriptor's class decides the join's algorithm. */
  void setJoin(JoinDesc descriptor, int type) {
    Map<Byte, List<ExprNodeDesc>> outputs = new HashMap<>();
    List<String> names = new ArrayList<>();
    for (byte side = 0; side < sinks.size(); side++) {
      outputs.put(side, createList(getColumn("VALUE.v")));
      names.add("_col" + side);
    }
    descriptor.setExprs(outputs);
    descriptor.setOutputColumnNames(names);
    descriptor.setTagOrder(
        IntStream.range(0, sinks.size()).mapToObj(side -> (byte) side).toArray(Byte[]::new));
    descriptor.setConds(
        IntStream.range(1, sinks.size())
            .mapToObj(side -> new JoinCondDesc(0, side, type))
            .toArray(JoinCondDesc[]::new));
    descriptor.setNoOuterJoin(type == JoinDesc.INNER_JOIN);
    joinDesc = descriptor;
    join = OperatorFactory.get(context, descriptor);
    consumer.setReducer(join);
  }

  void setKey(int side, ExprNodeDesc key) {
    sinks.get(side).getConf().setKeyCols(createList(key));
    sinks.get(side).getConf().setPartitionCols(createList(key));
  }

  /** Adds an ON conjunct that reads only this side. */
  void addConjunct(int side, ExprNodeDesc conjunct) {
    int[][] filterMap = new int[sinks.size()][];
    filterMap[side] = new int[] {1 - side, 1};
    joinDesc.setFilterMap(filterMap);
    joinDesc.setFilters(Collections.singletonMap((byte) side, createList(conjunct)));
  }

  void addDownstream(OperatorDesc descriptor) {
    Operators.append(join, descriptor);
  }

  /** Adds a file sink after the join, whose table has these names and values as properties. */
  FileSinkDesc addFileSink(String... properties) {
    TableDesc table = new TableDesc();
    table.setProperties(new Properties());
    for (int index = 0; index < properties.length; index += 2) {
      table.getProperties().setProperty(properties[index], properties[index + 1]);
    }
    FileSinkDesc sink = new FileSinkDesc(new Path("file:///target"), table, false);
    addDownstream(sink);
    return sink;
  }

  /** Returns the decisions: first those of hints that give no candidate. */
  List<SkewDecision> decideAll() throws HintException {
    Exchange exchange =
        new Exchange(
            "Reducer 2",
            consumer,
            sinks.stream().map(Collections::singletonList).collect(toList()),
            Operator::getStatistics);
    OperatorGraph graph = new OperatorGraph(new Catalog(emptyList()));
    IntStream.range(0, sinks.size()).forEach(side -> graph.connect(sinks.get(side), join, side));
    Candidates candidates = new Candidates();
    for (SkewHint hint : hints) {
      new HintResolver(
              hint,
              isShuffleJoin ? singletonList(exchange) : emptyList(),
              singletonList(join),
              graph,
              candidates)
          .resolve();
    }
    if (isAutomatic) {
      new AutoResolver(graph, candidates).resolve(exchange, Settings.getBytesPerReducer(conf));
    }
    candidates.dropAllIfOrderDependent(exchange);
    List<SkewDecision> decisions = new ArrayList<>(candidates.getSkips().values());
    for (Candidate candidate : candidates.getCandidates(exchange)) {
      decisions.add(
          new JoinSkewRule(candidate, exchange, limits, new Settings(conf), TestRoute.of(conf))
              .decide(new FixedStatistics()));
    }
    return decisions;
  }

  SkewDecision decide() throws HintException {
    return decideAll().get(0);
  }

  static SkewHint createHint(String table, List<String> columnNames, List<List<Literal>> values) {
    List<Column> columns =
        Stream.of("k", "v").map(name -> Column.ofTable(table, name, INT)).collect(toList());
    Relation relation = new Relation(columns, singletonList(new Scan(table, table)), true);
    return new SkewHint(
        table,
        relation,
        columns.stream().filter(column -> columnNames.contains(column.name())).collect(toList()),
        values);
  }

  /** Takes a key and its fraction, for each key. */
  static KeySample createSample(double... keysAndFractions) {
    List<HotKey> keys = new ArrayList<>();
    for (int index = 0; index < keysAndFractions.length; index += 2) {
      keys.add(
          new HotKey(
              singletonList(new IntWritable((int) keysAndFractions[index])),
              singletonList(PrimitiveObjectInspectorFactory.writableIntObjectInspector),
              "",
              keysAndFractions[index + 1]));
    }
    return new KeySample(keys, 10_000, null);
  }

  static ExprNodeDesc getColumn(String name) {
    return Expressions.column(name, INT);
  }

  static ExprNodeDesc createCall(GenericUDF function, ExprNodeDesc... arguments) {
    return new ExprNodeGenericFuncDesc(INT, function, new ArrayList<>(Arrays.asList(arguments)));
  }

  @SuppressWarnings("NonApiType") // Hive 3's setters take an ArrayList.
  static <T> ArrayList<T> createList(T element) {
    return new ArrayList<>(singletonList(element));
  }

  private final class FixedStatistics implements KeyStatistics {
    @Override
    public Optional<KeySample> getLiteralKeys() {
      return Optional.ofNullable(literals);
    }

    @Override
    public KeySample getSample(int side) {
      sampledSides.add(side);
      return samples.get(side);
    }
  }
}
