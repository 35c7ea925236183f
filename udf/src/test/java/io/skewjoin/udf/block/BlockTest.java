package io.skewjoin.udf.block;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Collections.emptyList;
import static java.util.Collections.singletonList;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import javax.annotation.Nullable;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.apache.commons.lang3.StringUtils;
import org.apache.hadoop.hive.common.type.Date;
import org.apache.hadoop.hive.common.type.HiveChar;
import org.apache.hadoop.hive.common.type.HiveDecimal;
import org.apache.hadoop.hive.common.type.HiveIntervalDayTime;
import org.apache.hadoop.hive.common.type.HiveIntervalYearMonth;
import org.apache.hadoop.hive.common.type.HiveVarchar;
import org.apache.hadoop.hive.common.type.Timestamp;
import org.apache.hadoop.hive.ql.exec.vector.BytesColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.ColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.Decimal64ColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.LongColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.VectorAssignRow;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedBatchUtil;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.apache.hadoop.hive.ql.plan.TableDesc;
import org.apache.hadoop.hive.serde2.AbstractSerDe;
import org.apache.hadoop.hive.serde2.io.HiveCharWritable;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorConverters;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorFactory;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorUtils;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorUtils.ObjectInspectorCopyOption;
import org.apache.hadoop.hive.serde2.objectinspector.StructObjectInspector;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoFactory;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoUtils;
import org.apache.hadoop.io.BytesWritable;

/**
 * Blocks deliver the values that Hive's serdes do, whether they are filled from records or from
 * vectors.
 */
class BlockTest {
  private static final Map<String, List<?>> VALUES_BY_TYPE = new LinkedHashMap<>();
  private static final int PRIMITIVE_TYPE_COUNT;

  static {
    addType("boolean", true, false);
    addType("tinyint", Byte.MIN_VALUE, (byte) 0, Byte.MAX_VALUE);
    addType("smallint", Short.MIN_VALUE, (short) 0, Short.MAX_VALUE);
    addType("int", Integer.MIN_VALUE, -1, 0, 256, Integer.MAX_VALUE);
    addType("bigint", Long.MIN_VALUE, -1L, 0L, 1L << 40, Long.MAX_VALUE);
    addType("float", Float.NaN, -0.0f, 0.1f, Float.MIN_VALUE, Float.NEGATIVE_INFINITY);
    addType("double", Double.NaN, -0.0, 0.0, 0.1, Double.MAX_VALUE);
    addType("string", "", "a", "a\0\1", "\u00e9\ud83d\ude00", StringUtils.repeat('x', 100_000));
    addType("binary", new byte[0], new byte[] {0, 1, -1});
    addType("char(3)", new HiveChar("", 3), new HiveChar("a", 3), new HiveChar("\u00e9bc", 3));
    addType("varchar(3)", new HiveVarchar("", 3), new HiveVarchar("a ", 3));
    addType(
        "date", Date.valueOf("0001-01-01"), Date.valueOf("1970-01-01"), Date.valueOf("9999-12-31"));
    addType(
        "timestamp",
        Timestamp.valueOf("1969-12-31 23:59:59.999999999"),
        Timestamp.valueOf("2100-01-01 00:00:00"));
    addType(
        "decimal(38,2)",
        HiveDecimal.ZERO,
        HiveDecimal.create("-1.50"),
        HiveDecimal.create(StringUtils.repeat('9', 36) + ".99"));
    addType(
        "decimal(18,2)",
        HiveDecimal.ZERO,
        HiveDecimal.create("-1.50"),
        HiveDecimal.create("9999999999999999.99"));
    addType("interval_day_time", new HiveIntervalDayTime(1, 2, 3, 4, 5));
    addType("interval_year_month", new HiveIntervalYearMonth(-14));
    PRIMITIVE_TYPE_COUNT = VALUES_BY_TYPE.size();
    addType("array<int>", emptyList(), Arrays.asList(1, null, 3));
    addType("map<string,int>", Collections.emptyMap(), Collections.singletonMap("a", 1));
    addType("struct<a:int,b:string>", Arrays.asList(1, "a"), Arrays.asList(null, null));
  }

  @Property(seed = "1", tries = 150)
  void eachPartitionGetsItsRowsWithTheShufflesValues(@ForAll long seed) throws Exception {
    Random random = new Random(seed);
    List<TypeInfo> keyTypes = pickTypes(random, 1 + random.nextInt(2), PRIMITIVE_TYPE_COUNT);
    List<TypeInfo> valueTypes = pickTypes(random, random.nextInt(4), VALUES_BY_TYPE.size());
    TableDesc keySchema = ShuffleSchemas.createSchema(keyTypes, true);
    TableDesc valueSchema = ShuffleSchemas.createSchema(valueTypes, false);
    BlockSchema schema = new BlockSchema(keySchema, valueSchema);
    int partitionCount = 1 + random.nextInt(5);
    Map<Integer, List<String>> expected = new HashMap<>();
    Map<Integer, List<String>> actual = new HashMap<>();
    Block received = schema.createBlock();
    BlockPartitioner partitioner =
        new BlockPartitioner(
            schema,
            partitionCount,
            1L << random.nextInt(24),
            (partition, bytes) -> {
              new BlockFormat().read(bytes.copyBytes(), received);
              for (int row = 0; row < received.getRowCount(); row++) {
                actual
                    .computeIfAbsent(partition, unused -> new ArrayList<>())
                    .add(describeRow(schema, received, row));
              }
            });

    Block sent = schema.createBlock();
    for (int remaining = random.nextInt(60); remaining > 0; remaining--) {
      BytesWritable key = serialize(keySchema, keyTypes, random);
      BytesWritable value = serialize(valueSchema, valueTypes, random);
      int partition = random.nextInt(partitionCount);
      expected
          .computeIfAbsent(partition, unused -> new ArrayList<>())
          .add(describeRecord(keySchema, key) + "0;" + describeRecord(valueSchema, value));
      partitioner.add(sent, schema.addRecord(key, value, sent), partition);
    }
    partitioner.flush();

    assertThat(actual).isEqualTo(expected);
  }

  @Property(seed = "1", tries = 300)
  void aVectorGivesTheValueAndTheKeyThatARowGives(@ForAll long seed, @ForAll boolean isKey)
      throws Exception {
    Random random = new Random(seed);
    TypeInfo type =
        pickTypes(random, 1, isKey ? PRIMITIVE_TYPE_COUNT : VALUES_BY_TYPE.size()).get(0);
    ColumnCodec codec = new ColumnCodec(type, isKey);
    VectorizedRowBatch batch = new VectorizedRowBatch(1);
    batch.cols[0] = VectorizedBatchUtil.createColumnVector(type);
    batch.reset();
    VectorAssignRow assigner = new VectorAssignRow();
    assigner.init(singletonList(type.getTypeName()));
    Block rows = new Block(new ColumnCodec[] {codec});
    for (int row = 0; row < 8; row++) {
      Object writable =
          ObjectInspectorConverters.getConverter(getJavaInspector(type), codec.getInspector())
              .convert(pickValue(type, random));
      assigner.assignRow(batch, row, new Object[] {writable});
      codec.set(rows.columns[0], rows.addRows(1), writable, codec.getInspector());
    }
    batch.cols[0].isRepeating = random.nextInt(4) == 0;
    batch.selectedInUse = random.nextBoolean();
    batch.size = 4;
    Arrays.setAll(batch.selected, index -> 2 * index + 1);

    Block vectors = new Block(new ColumnCodec[] {codec});
    vectors.addRows(batch.size);
    new VectorReader(codec, 0).read(batch, 0, batch.size, vectors.columns[0], 0);

    for (int index = 0; index < batch.size; index++) {
      int row = batch.cols[0].isRepeating ? 0 : batch.selectedInUse ? batch.selected[index] : index;
      assertThat(describeValue(codec, vectors.columns[0], index))
          .isEqualTo(describeValue(codec, rows.columns[0], row));
      assertThat(!isKey || vectors.columns[0].isEqual(index, rows.columns[0], row))
          .as("equal keys of %s", type)
          .isTrue();
    }
  }

  @Example
  void fitsAVectorsValueToItsTypeAsTheShuffleDoes() throws Exception {
    LongColumnVector integer = new LongColumnVector();
    integer.vector[0] = (1L << 32) + 7;
    assertThat(readFirstValue("int", integer)).isEqualTo("7;");

    Decimal64ColumnVector decimal = new Decimal64ColumnVector(1, 10, 3);
    decimal.vector[0] = 12_345;
    assertThat(readFirstValue("decimal(5,3)", decimal)).isEqualTo("12.345;");
    assertThat(readFirstValue("decimal(4,2)", decimal)).isEqualTo("12.35;");
    assertThat(readFirstValue("decimal(4,3)", decimal)).isEqualTo("null;");

    BytesColumnVector text = new BytesColumnVector();
    text.setRef(0, "\u00e9bcd".getBytes(UTF_8), 0, 5);
    assertThat(readFirstValue("varchar(3)", text)).isEqualTo("\u00e9bc;");
  }

  @Example
  void buffersNoMoreThanItsLimitForTenThousandPartitions() throws Exception {
    BlockSchema schema =
        new BlockSchema(
            ShuffleSchemas.createSchema(singletonList(TypeInfoFactory.intTypeInfo), true),
            ShuffleSchemas.createSchema(emptyList(), false));
    Block block = schema.createBlock();
    block.addNullRow();
    Block received = schema.createBlock();
    long[] pendingRowCount = {0};
    BlockPartitioner partitioner =
        new BlockPartitioner(
            schema,
            10_000,
            100_000,
            (partition, bytes) -> {
              new BlockFormat().read(bytes.getBytes(), received);
              pendingRowCount[0] -= received.getRowCount();
            });
    for (int row = 0; row < 30_000; row++) {
      pendingRowCount[0]++;
      partitioner.add(block, 0, row % 10_000);
      assertThat(pendingRowCount[0] * block.getRowBytes(0)).isLessThan(100_000);
    }
  }

  private static String readFirstValue(String type, ColumnVector vector) throws Exception {
    ColumnCodec codec = new ColumnCodec(TypeInfoUtils.getTypeInfoFromTypeString(type), true);
    VectorizedRowBatch batch = new VectorizedRowBatch(1, 1);
    batch.cols[0] = vector;
    Block block = new Block(new ColumnCodec[] {codec});
    new VectorReader(codec, 0).read(batch, 0, 1, block.columns[0], block.addRows(1));
    return describeValue(codec, block.columns[0], 0);
  }

  private static void addType(String type, Object... values) {
    VALUES_BY_TYPE.put(type, Arrays.asList(values));
  }

  private static List<TypeInfo> pickTypes(Random random, int count, int bound) {
    List<String> names = new ArrayList<>(VALUES_BY_TYPE.keySet());
    return random
        .ints(count, 0, bound)
        .mapToObj(index -> TypeInfoUtils.getTypeInfoFromTypeString(names.get(index)))
        .collect(toList());
  }

  private static @Nullable Object pickValue(TypeInfo type, Random random) {
    List<?> values = VALUES_BY_TYPE.get(type.getTypeName());
    return random.nextInt(5) == 0 ? null : values.get(random.nextInt(values.size()));
  }

  private static ObjectInspector getJavaInspector(TypeInfo type) {
    return TypeInfoUtils.getStandardJavaObjectInspectorFromTypeInfo(type);
  }

  private static BytesWritable serialize(TableDesc schema, List<TypeInfo> types, Random random)
      throws Exception {
    ObjectInspector struct =
        ObjectInspectorFactory.getStandardStructObjectInspector(
            Arrays.asList(ShuffleSchemas.getNames(schema)),
            types.stream().map(BlockTest::getJavaInspector).collect(toList()));
    return (BytesWritable)
        ShuffleSchemas.createSerDe(schema)
            .serialize(types.stream().map(type -> pickValue(type, random)).toArray(), struct);
  }

  private static String describeRecord(TableDesc schema, BytesWritable record) throws Exception {
    AbstractSerDe serDe = ShuffleSchemas.createSerDe(schema);
    StructObjectInspector struct = (StructObjectInspector) serDe.getObjectInspector();
    Object row = serDe.deserialize(record);
    return struct.getAllStructFieldRefs().stream()
        .map(
            field ->
                describeObject(
                    struct.getStructFieldData(row, field), field.getFieldObjectInspector()))
        .collect(joining());
  }

  private static String describeRow(BlockSchema schema, Block block, int row) {
    return IntStream.range(0, block.columns.length)
        .mapToObj(index -> describeValue(schema.codecs[index], block.columns[index], row))
        .collect(joining());
  }

  private static String describeValue(ColumnCodec codec, BlockColumn column, int row) {
    return describeObject(codec.get(column, row), codec.getInspector());
  }

  private static String describeObject(@Nullable Object value, ObjectInspector inspector) {
    Object copy =
        ObjectInspectorUtils.copyToStandardObject(
            value, inspector, ObjectInspectorCopyOption.WRITABLE);
    // BinarySortableSerDe pads a CHAR only in the first record that it reads.
    return (copy instanceof HiveCharWritable ? ((HiveCharWritable) copy).getStrippedValue() : copy)
        + ";";
  }
}
