package io.skewjoin.optimizer.plan;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hive.ql.exec.TableScanOperator;
import org.apache.hadoop.hive.ql.hooks.Entity;
import org.apache.hadoop.hive.ql.hooks.ReadEntity;
import org.apache.hadoop.hive.ql.metadata.Table;
import org.apache.hadoop.hive.ql.plan.MapWork;

/** What the metastore has told Hive about a statement's inputs. The plan keeps little of it. */
public final class Catalog {
  private final List<ReadEntity> tables = new ArrayList<>();
  private final Map<Path, Map<String, String>> parameters = new HashMap<>();

  public Catalog(Collection<ReadEntity> inputs) {
    for (ReadEntity input : inputs) {
      if (input.getType() == Entity.Type.TABLE) {
        tables.add(input);
        parameters.put(input.getTable().getPath(), input.getTable().getParameters());
      } else if (input.getType() == Entity.Type.PARTITION) {
        parameters.put(
            input.getPartition().getDataLocation(), input.getPartition().getParameters());
      }
    }
  }

  /** The tables and views. */
  public List<ReadEntity> tables() {
    return tables;
  }

  public Optional<ReadEntity> inputOf(TableScanOperator scan) {
    return tables.stream().filter(input -> reads(scan, input.getTable())).findAny();
  }

  /** The partitions that are left after pruning, or the table's one directory. */
  public List<ScanPartition> getPartitions(MapWork work, String alias) {
    List<ScanPartition> partitions = new ArrayList<>();
    work.getPathToAliases()
        .forEach(
            (path, aliases) -> {
              if (aliases.contains(alias)) {
                partitions.add(
                    new ScanPartition(
                        path,
                        Operators.require(work.getPathToPartitionInfo(), path),
                        parameters.getOrDefault(path, Collections.emptyMap())));
              }
            });
    return partitions;
  }

  /** The size of the files that these aliases of a scan read, or 0 if Hive has not recorded it. */
  public long getRecordedBytes(MapWork work, Collection<String> aliases) {
    return aliases.stream()
        .flatMap(alias -> getPartitions(work, alias).stream())
        .mapToLong(ScanPartition::recordedBytes)
        .sum();
  }

  private static boolean reads(TableScanOperator scan, Table table) {
    return scan.getConf() != null
        && table.getTableName().equals(scan.getConf().getTableName())
        && table.getDbName().equals(scan.getConf().getDatabaseName());
  }
}
