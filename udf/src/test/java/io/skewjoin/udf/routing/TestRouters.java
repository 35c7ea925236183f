package io.skewjoin.udf.routing;

import static java.util.Collections.singletonList;
import static java.util.stream.Collectors.toList;

import io.skewjoin.udf.block.ShuffleSchemas;
import io.skewjoin.udf.routing.RouterDesc.Role;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.apache.hadoop.hive.ql.io.HiveKey;
import org.apache.hadoop.hive.ql.plan.PlanUtils;
import org.apache.hadoop.hive.ql.plan.ReduceSinkDesc;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorFactory;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoUtils;
import org.apache.hadoop.io.BytesWritable;

/** Builds the routers' descriptors and records without a server. */
final class TestRouters {
  private TestRouters() {}

  /** {@code nullOrder} has an {@code a} or a {@code z} for each key column. */
  static RouterDesc createDesc(
      Role role,
      RoutingTable routes,
      List<String> keyTypes,
      String nullOrder,
      boolean[] isHotColumn) {
    List<FieldSchema> keys =
        keyTypes.stream()
            .map(type -> new FieldSchema("key" + keyTypes.indexOf(type), type, ""))
            .collect(toList());
    ReduceSinkDesc sink = new ReduceSinkDesc();
    sink.setKeySerializeInfo(
        PlanUtils.getReduceKeyTableDesc(keys, nullOrder.replaceAll("[az]", "+"), nullOrder));
    sink.setValueSerializeInfo(
        PlanUtils.getReduceValueTableDesc(singletonList(new FieldSchema("value", "int", ""))));
    return new RouterDesc(role, routes, sink, isHotColumn, new boolean[keyTypes.size()]);
  }

  static List<ObjectInspector> getInspectors(List<String> types) {
    return types.stream()
        .map(
            type ->
                TypeInfoUtils.getStandardJavaObjectInspectorFromTypeInfo(
                    TypeInfoUtils.getTypeInfoFromTypeString(type)))
        .collect(toList());
  }

  /** The key as a ReduceSink sends it on MapReduce, with a tag. */
  static HiveKey serializeKey(RouterDesc router, List<String> types, Object... values)
      throws Exception {
    List<String> names =
        IntStream.range(0, types.size()).mapToObj(index -> "key" + index).collect(toList());
    BytesWritable bytes =
        (BytesWritable)
            ShuffleSchemas.createSerDe(router.keySchema)
                .serialize(
                    values,
                    ObjectInspectorFactory.getStandardStructObjectInspector(
                        names, getInspectors(types)));
    HiveKey key =
        new HiveKey(Arrays.copyOf(bytes.copyBytes(), bytes.getLength() + 1), bytes.hashCode());
    key.setDistKeyLength(bytes.getLength());
    return key;
  }
}
