package io.skewjoin.udf.hashjoin;

import io.skewjoin.udf.block.Block;
import io.skewjoin.udf.block.BlockPartitioner;
import io.skewjoin.udf.block.BlockSchema;
import io.skewjoin.udf.block.HashTable;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.ListIterator;
import java.util.concurrent.ThreadLocalRandom;
import javax.annotation.Nullable;
import org.apache.hadoop.hive.ql.metadata.HiveException;

/**
 * A {@link HashJoin} within a memory limit. If the build rows exceed it, both sides are partitioned
 * into files by hash, and each pair of files is joined in the same way. A partition that hashing
 * does not shrink has one large key: its build rows are joined part by part, each with a pass over
 * the probe file.
 */
final class SpillingJoin implements Closeable {
  private static final int PARTITION_COUNT = 16;
  private static final double MAX_SHRUNK_FRACTION = 0.9;
  private static final int MAX_DEPTH = 8;

  private final HashJoin join;
  private final long limitBytes;
  private final List<Path> directories;
  private final int depth;
  private final List<SpillFile> buildFiles = new ArrayList<>();
  private final List<SpillFile> probeFiles = new ArrayList<>();

  /** Null while all build rows are in memory. */
  private @Nullable BlockPartitioner partitioner;

  private boolean isProbing;

  SpillingJoin(HashJoin join, long limitBytes, List<Path> directories) {
    this(join, limitBytes, directories, 1);
  }

  private SpillingJoin(HashJoin join, long limitBytes, List<Path> directories, int depth) {
    this.join = join;
    this.limitBytes = limitBytes;
    this.directories = directories;
    this.depth = depth;
  }

  /** All build blocks come before the first probe block. */
  void addBuildBlock(Block block) throws HiveException, IOException {
    if (partitioner == null && join.hasRoomFor(block, limitBytes)) {
      join.addBuildRows(block);
      return;
    }
    if (partitioner == null) {
      partitioner = createPartitioner(join.buildSchema, buildFiles);
      spillRows(partitioner, join.removeBuildRows(), 1);
    }
    spillRows(partitioner, block, 0);
  }

  void addProbeBlock(Block block) throws HiveException, IOException {
    startProbing();
    if (partitioner == null) {
      probeBlock(block, new BitSet(), true);
    } else {
      spillRows(partitioner, block, 0);
    }
  }

  void finish() throws HiveException, IOException {
    startProbing();
    if (partitioner == null) {
      join.finishTable();
      return;
    }
    partitioner.flush();
    partitioner = null;
    long totalBytes = buildFiles.stream().mapToLong(SpillFile::getBytes).sum();
    for (int partition = 0; partition < PARTITION_COUNT; partition++) {
      try (SpillFile build = buildFiles.get(partition);
          SpillFile probe = probeFiles.get(partition)) {
        if (build.getBytes() > MAX_SHRUNK_FRACTION * totalBytes || depth == MAX_DEPTH) {
          joinInParts(build, probe);
        } else if (build.getBytes() > 0 || probe.getBytes() > 0) {
          joinFiles(build, probe);
        }
      }
    }
  }

  @Override
  public void close() throws IOException {
    for (SpillFile file : buildFiles) {
      file.close();
    }
    for (SpillFile file : probeFiles) {
      file.close();
    }
  }

  private void startProbing() throws IOException {
    if (!isProbing && partitioner != null) {
      partitioner.flush();
      partitioner = createPartitioner(join.probeSchema, probeFiles);
    }
    isProbing = true;
  }

  private void joinFiles(SpillFile build, SpillFile probe) throws HiveException, IOException {
    try (SpillingJoin nested = new SpillingJoin(join, limitBytes, directories, depth + 1)) {
      build.readBlocks(join.buildSchema, nested::addBuildBlock);
      probe.readBlocks(join.probeSchema, nested::addProbeBlock);
      nested.finish();
    }
  }

  private void joinInParts(SpillFile build, SpillFile probe) throws HiveException, IOException {
    List<BitSet> matchedRowsByBlock = new ArrayList<>();
    build.readBlocks(
        join.buildSchema,
        block -> {
          if (!join.hasRoomFor(block, limitBytes)) {
            probeFile(probe, matchedRowsByBlock, false);
          }
          join.addBuildRows(block);
        });
    probeFile(probe, matchedRowsByBlock, true);
  }

  private void probeFile(SpillFile probe, List<BitSet> matchedRowsByBlock, boolean isLastPart)
      throws HiveException, IOException {
    ListIterator<BitSet> matchedRows = matchedRowsByBlock.listIterator();
    probe.readBlocks(
        join.probeSchema,
        block -> {
          if (!matchedRows.hasNext()) {
            matchedRows.add(new BitSet());
            matchedRows.previous();
          }
          probeBlock(block, matchedRows.next(), isLastPart);
        });
    join.finishTable();
  }

  private void probeBlock(Block block, BitSet matchedRows, boolean isLastPart)
      throws HiveException {
    join.startProbeBlock(block);
    for (int row = 0; row < block.getRowCount(); row++) {
      if (join.probe(block, row, matchedRows.get(row), isLastPart) && !isLastPart) {
        matchedRows.set(row);
      }
    }
    join.output.flush();
  }

  private BlockPartitioner createPartitioner(BlockSchema schema, List<SpillFile> files) {
    for (int partition = 0; partition < PARTITION_COUNT; partition++) {
      files.add(
          new SpillFile(directories.get(ThreadLocalRandom.current().nextInt(directories.size()))));
    }
    return new BlockPartitioner(
        schema,
        PARTITION_COUNT,
        limitBytes,
        (partition, block) -> files.get(partition).write(block));
  }

  private void spillRows(BlockPartitioner target, Block block, int firstRow) throws IOException {
    for (int row = firstRow; row < block.getRowCount(); row++) {
      target.add(
          block,
          row,
          HashTable.getPartition(block.columns, join.getKeyCount(), row, depth, PARTITION_COUNT));
    }
  }
}
