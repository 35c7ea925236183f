package io.skewjoin.udf.join;

import static org.assertj.core.api.Assertions.assertThat;

import io.skewjoin.udf.routing.BroadcastKey;
import net.jqwik.api.Example;
import org.apache.hadoop.hive.ql.io.HiveKey;

class BroadcastTableTest {
  @Example
  void dropsOnlyTheHotKeyWhoseRowsExceedItsLimit() {
    BroadcastTable table = new BroadcastTable(new long[] {100, 100}, 2);
    assertThat(table.reserve(new BroadcastKey(0, 60, new byte[] {1}))).isNotNull();
    assertThat(table.reserve(new BroadcastKey(1, 100, new byte[] {2}))).isNotNull();
    assertThat(table.reserve(new BroadcastKey(0, 41, new byte[] {3}))).isNull();
    assertThat(table.reserve(new BroadcastKey(0, 0, new byte[] {1}))).isNull();

    assertThat(table.isComplete(0)).isFalse();
    assertThat(table.find(createKey(1))).isNull();
    assertThat(table.isComplete(1)).isTrue();
    assertThat(table.find(createKey(2))).isNotNull();
  }

  private static HiveKey createKey(int onlyByte) {
    HiveKey key = new HiveKey(new byte[] {(byte) onlyByte}, 0);
    key.setDistKeyLength(1);
    return key;
  }
}
