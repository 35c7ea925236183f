package io.skewjoin.hooks.topkeys;

import io.skewjoin.udf.topkeys.TopKeys;
import io.skewjoin.udf.topkeys.TopKeysSummary;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import javax.annotation.Nullable;
import org.apache.hadoop.hive.ql.exec.FunctionInfo;
import org.apache.hadoop.hive.ql.exec.FunctionRegistry;
import org.apache.hadoop.hive.ql.exec.Registry;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.parse.SemanticException;
import org.apache.hadoop.hive.ql.session.SessionState;

/** Keeps the two functions in the session's registry, unless the user has others so named. */
final class SessionFunctions {
  private SessionFunctions() {}

  static void register() throws SemanticException {
    String database = SessionState.get().getCurrentDatabase().toLowerCase(Locale.ROOT) + ".";
    // Names only: to look a permanent function up would load its jars, and make Hive check the
    // user's right to it in a statement that does not call it.
    Set<String> taken =
        FunctionRegistry.getFunctionNames("(?:" + Pattern.quote(database) + ")?top_keys.*");
    register(TopKeys.NAME, TopKeys.class, taken, database);
    register(TopKeysSummary.NAME, TopKeysSummary.class, taken, database);
  }

  /** Whether a call of this name would reach the plug-in, whoever registered it. */
  static boolean isOurs(String name) throws SemanticException {
    return isOurs(FunctionRegistry.getFunctionInfo(name));
  }

  private static void register(String name, Class<?> function, Set<String> taken, String database)
      throws SemanticException {
    Registry session = SessionState.getRegistryForWrite();
    boolean hasPermanent = taken.contains(database + name);
    if (!taken.contains(name)) {
      if (!hasPermanent) {
        session.registerFunction(name, function);
      }
    } else if (hasPermanent && isOurs(session.getFunctionInfo(name))) {
      // A temporary function would hide the permanent one, which came later or by USE.
      try {
        session.unregisterFunction(name);
      } catch (HiveException e) {
        throw new SemanticException("top_keys: cannot make way for '" + database + name + "'", e);
      }
    }
  }

  private static boolean isOurs(@Nullable FunctionInfo function) {
    Class<?> implementation = function == null ? null : function.getFunctionClass();
    // By name, since a permanent function may come from another copy of the jar.
    return implementation != null
        && (implementation.getName().equals(TopKeys.class.getName())
            || implementation.getName().equals(TopKeysSummary.class.getName()));
  }
}
