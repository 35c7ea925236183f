package io.skewjoin.udf.hashjoin;

import io.skewjoin.udf.block.Block;
import io.skewjoin.udf.block.BlockColumn;
import io.skewjoin.udf.block.ColumnCodec;
import io.skewjoin.udf.block.HashTable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoUtils;

/** A hash Group By before a shuffle. It may emit a group more than once. */
final class PartialAggregator {

  /** Takes the output rows. */
  interface RowConsumer {
    void accept(Object[] row) throws HiveException;
  }

  final List<ObjectInspector> outputInspectors = new ArrayList<>();
  private final CompiledExpressions expressions;
  private final long limitBytes;
  private final RowConsumer consumer;
  private final int[] keyValues;
  private final ObjectInspector[] keyInspectors;
  private final ColumnCodec[] keyCodecs;

  /** Holds the current row's keys that Hive's evaluators compute. */
  private final Block encodedKeys;

  /** The current row's key, from {@link #encodedKeys} and the compiled results. */
  private final BlockColumn[] key;

  private final boolean encodesKeys;
  private final Accumulator[] accumulators;
  private final long stateBytesPerGroup;
  private HashTable groups;

  PartialAggregator(
      CompiledDesc desc, CompiledExpressions expressions, long limitBytes, RowConsumer consumer)
      throws HiveException {
    this.expressions = expressions;
    this.limitBytes = limitBytes;
    this.consumer = consumer;
    keyValues = desc.outputValues;
    keyInspectors = expressions.getInspectors(keyValues);
    keyCodecs = new ColumnCodec[keyValues.length];
    for (int index = 0; index < keyCodecs.length; index++) {
      keyCodecs[index] =
          new ColumnCodec(TypeInfoUtils.getTypeInfoFromObjectInspector(keyInspectors[index]), true);
      outputInspectors.add(keyCodecs[index].getInspector());
    }
    encodedKeys = new Block(keyCodecs);
    key = new BlockColumn[keyValues.length];
    Arrays.setAll(
        key,
        index ->
            expressions.isCompiled(keyValues[index])
                ? expressions.results[keyValues[index]]
                : encodedKeys.columns[index]);
    encodesKeys = !Arrays.stream(keyValues).allMatch(expressions::isCompiled);
    accumulators = new Accumulator[desc.argumentValues.length];
    for (int index = 0; index < accumulators.length; index++) {
      accumulators[index] =
          Accumulator.create(
              Objects.requireNonNull(desc.aggregates).get(index),
              desc.argumentValues[index],
              expressions);
      outputInspectors.add(accumulators[index].outputInspector);
    }
    stateBytesPerGroup =
        Arrays.stream(accumulators).mapToLong(accumulator -> accumulator.maxBytesPerGroup).sum();
    groups = new HashTable(keyCodecs, keyCodecs.length);
    if (key.length == 0) {
      // As Hive's Group By does, it emits a row even without input.
      addGroup();
    }
  }

  /** Adds the row that the expressions have evaluated last. */
  void addRow() throws HiveException {
    int group = key.length == 0 ? 0 : findGroup();
    for (Accumulator accumulator : accumulators) {
      accumulator.addRow(group);
    }
  }

  void flush() throws HiveException {
    Object[] row = new Object[key.length + accumulators.length];
    for (int group = 0; group < groups.rows.getRowCount(); group++) {
      for (int index = 0; index < key.length; index++) {
        row[index] = keyCodecs[index].get(groups.rows.columns[index], group);
      }
      for (int index = 0; index < accumulators.length; index++) {
        row[key.length + index] = accumulators[index].getPartialResult(group);
      }
      consumer.accept(row);
    }
    groups = new HashTable(keyCodecs, keyCodecs.length);
  }

  private int findGroup() throws HiveException {
    if (encodesKeys) {
      encodeKeys();
    }

    int group = groups.find(key, 0);
    if (group != HashTable.NOT_FOUND) {
      return group;
    }
    if (groups.getMemoryBytes(1) + groups.rows.getRowCount() * stateBytesPerGroup > limitBytes) {
      flush();
    }
    return addGroup();
  }

  private void encodeKeys() {
    encodedKeys.clear();
    encodedKeys.addRows(1);
    for (int index = 0; index < key.length; index++) {
      if (!expressions.isCompiled(keyValues[index])) {
        keyCodecs[index].set(
            key[index], 0, expressions.getObject(keyValues[index]), keyInspectors[index]);
      }
    }
  }

  private int addGroup() throws HiveException {
    int group = groups.add(key, 0);
    for (Accumulator accumulator : accumulators) {
      accumulator.startGroup(group);
    }
    return group;
  }
}
