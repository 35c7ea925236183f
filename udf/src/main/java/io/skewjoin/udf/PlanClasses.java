package io.skewjoin.udf;

import java.io.IOException;
import java.net.JarURLConnection;
import java.net.URL;
import java.net.URLConnection;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.plan.OperatorDesc;
import org.slf4j.LoggerFactory;

/**
 * Lets this module's classes outlive the session that added their jar.
 *
 * <p>Hive copies plans with pooled Kryo instances, which remember classes by name. So a later
 * session's plan may get the class of an earlier one, whose loader is closed and can load no more.
 * So {@link #preload} loads them all in advance.
 */
public final class PlanClasses {
  private static final String PACKAGE_PATH = "io/skewjoin/udf/";
  private static final String SUFFIX = ".class";

  private static final List<Class<?>> PLAN_CLASSES = new ArrayList<>();

  static {
    try {
      loadAll();
    } catch (IOException | ClassNotFoundException e) {
      // This session works without; only a later one might not.
      LoggerFactory.getLogger(PlanClasses.class)
          .warn("skewjoin: cannot preload " + PACKAGE_PATH, e);
    }
  }

  private PlanClasses() {}

  /** Loads every class of this package and those below it, the first time that it is called. */
  public static void preload() {}

  /**
   * Returns the operators and descriptors of the columnar path, which call each other through
   * classes of the jar. A vertex's router or join holds them in a field, so that a Kryo instance
   * meets them together, and does not combine two sessions' classes. Kryo 3 can overflow its stack
   * while it registers a subclass of Hive's file sink here, so those of the package {@code join}
   * are left out.
   */
  public static Class<?>[] getAll() {
    return PLAN_CLASSES.toArray(new Class<?>[0]);
  }

  private static void loadAll() throws IOException, ClassNotFoundException {
    URL self = PlanClasses.class.getResource(PlanClasses.class.getSimpleName() + SUFFIX);
    URLConnection connection = self == null ? null : self.openConnection();
    if (!(connection instanceof JarURLConnection)) {
      return;
    }
    // A cached jar is shared, so it could be neither closed nor left open.
    connection.setUseCaches(false);
    try (JarFile jar = ((JarURLConnection) connection).getJarFile()) {
      for (JarEntry entry : Collections.list(jar.entries())) {
        String path = entry.getName();
        if (path.startsWith(PACKAGE_PATH) && path.endsWith(SUFFIX)) {
          String name = path.substring(0, path.length() - SUFFIX.length()).replace('/', '.');
          Class<?> type = Class.forName(name, false, PlanClasses.class.getClassLoader());
          if (!path.contains("/join/")
              && (Operator.class.isAssignableFrom(type)
                  || OperatorDesc.class.isAssignableFrom(type))) {
            PLAN_CLASSES.add(type);
          }
        }
      }
    }
  }
}
