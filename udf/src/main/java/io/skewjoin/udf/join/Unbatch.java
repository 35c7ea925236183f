package io.skewjoin.udf.join;

import io.skewjoin.udf.PlanClasses;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.ql.CompilationOpContext;
import org.apache.hadoop.hive.ql.exec.ForwardOperator;
import org.apache.hadoop.hive.ql.exec.vector.VectorExtractRow;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.plan.ForwardDesc;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorFactory;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoUtils;

/** Passes on a vectorized operator's batches row by row, to operators that are not vectorized. */
@SuppressWarnings("NullAway.Init") // Kryo fills the fields in, and Hive calls initializeOp() first.
public final class Unbatch extends ForwardOperator {
  private static final long serialVersionUID = 1L;

  static {
    PlanClasses.preload();
  }

  private String[] names;
  private TypeInfo[] types;
  private int[] columns;
  private transient VectorExtractRow extractor;
  private transient Object[] row;

  /** Takes the name and type of each column of the rows, and its place in the batch. */
  public Unbatch(CompilationOpContext context, String[] names, TypeInfo[] types, int[] columns) {
    super(context);
    setConf(new ForwardDesc());
    this.names = names;
    this.types = types;
    this.columns = columns;
  }

  /** For Kryo. */
  Unbatch() {}

  @Override
  protected void initializeOp(Configuration conf) throws HiveException {
    super.initializeOp(conf);
    List<ObjectInspector> inspectors = new ArrayList<>();
    for (TypeInfo type : types) {
      inspectors.add(TypeInfoUtils.getStandardWritableObjectInspectorFromTypeInfo(type));
    }
    outputObjInspector =
        ObjectInspectorFactory.getStandardStructObjectInspector(Arrays.asList(names), inspectors);
    extractor = new VectorExtractRow();
    extractor.init(types, columns);
    row = new Object[columns.length];
  }

  @Override
  public void process(Object input, int tag) throws HiveException {
    VectorizedRowBatch batch = (VectorizedRowBatch) input;
    for (int i = 0; i < batch.size; i++) {
      extractor.extractRow(batch, batch.selectedInUse ? batch.selected[i] : i, row);
      forward(row, outputObjInspector);
    }
  }
}
