package io.skewjoin.udf.hashjoin;

import io.skewjoin.udf.block.Block;
import io.skewjoin.udf.block.BlockFormat;
import io.skewjoin.udf.block.BlockSchema;
import java.io.BufferedInputStream;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import javax.annotation.Nullable;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.io.BytesWritable;

/**
 * Serialized blocks on a local disk. The file is unlinked as soon as it is open, so it cannot
 * outlive even a killed task.
 */
final class SpillFile implements Closeable {
  /** Takes the blocks of a file. */
  interface BlockConsumer {
    /** {@code block} is valid only during the call. */
    void accept(Block block) throws HiveException, IOException;
  }

  private final Path directory;
  private @Nullable FileChannel channel;
  private long bytes;

  SpillFile(Path directory) {
    this.directory = directory;
  }

  long getBytes() {
    return bytes;
  }

  void write(BytesWritable block) throws IOException {
    try {
      if (channel == null) {
        channel =
            FileChannel.open(
                Files.createTempFile(directory, "skewjoin-", ".spill"),
                StandardOpenOption.READ,
                StandardOpenOption.WRITE,
                StandardOpenOption.DELETE_ON_CLOSE);
      }
      OutputStream output = Channels.newOutputStream(channel);
      output.write(ByteBuffer.allocate(Integer.BYTES).putInt(block.getLength()).array());
      output.write(block.getBytes(), 0, block.getLength());
      bytes += Integer.BYTES + block.getLength();
    } catch (IOException e) {
      throw new IOException(
          "skewjoin: the hash join cannot spill to "
              + directory
              + " ("
              + e.getMessage()
              + "). Free that disk, or SET hive.auto.convert.join=false for Hive's merge join",
          e);
    }
  }

  /** Call it only after the last write. */
  void readBlocks(BlockSchema schema, BlockConsumer consumer) throws HiveException, IOException {
    if (channel == null) {
      return;
    }
    DataInputStream input =
        new DataInputStream(new BufferedInputStream(Channels.newInputStream(channel.position(0))));
    BytesWritable record = new BytesWritable();
    BlockFormat format = new BlockFormat();
    Block block = schema.createBlock();
    for (long offset = 0; offset < bytes; offset += Integer.BYTES + record.getLength()) {
      record.readFields(input);
      format.read(record.getBytes(), block);
      consumer.accept(block);
    }
  }

  @Override
  public void close() throws IOException {
    if (channel != null) {
      channel.close();
    }
  }
}
