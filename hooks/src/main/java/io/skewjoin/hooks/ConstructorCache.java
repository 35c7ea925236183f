package io.skewjoin.hooks;

import io.skewjoin.optimizer.shim.HiveShim;
import java.io.IOException;
import java.lang.reflect.Method;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.hadoop.hive.ql.session.SessionState;
import org.apache.hadoop.util.ReflectionUtils;

/**
 * Hadoop caches each class that Hive instantiates through it, and so holds on to an added jar's
 * class loader. Hive 4 clears that cache when a session ends; this does the same for Hive 3.
 */
final class ConstructorCache {
  /** A session that adds the jar has its own copy. The server's copy needs no release. */
  private static final AtomicBoolean ARRANGED = new AtomicBoolean();

  private ConstructorCache() {}

  static void clearWhenSessionEnds() {
    if (HiveShim.KEEPS_CONSTRUCTORS_OF_CLOSED_SESSIONS && !ARRANGED.getAndSet(true)) {
      SessionState.get().addCleanupItem(ConstructorCache::clear);
    }
  }

  private static void clear() throws IOException {
    try {
      Method clearCache = ReflectionUtils.class.getDeclaredMethod("clearCache");
      clearCache.setAccessible(true);
      clearCache.invoke(null);
    } catch (ReflectiveOperationException e) {
      throw new IOException(e);
    }
  }
}
