package io.skewjoin.optimizer.plan;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.concurrent.CancellationException;
import org.apache.hive.common.util.HiveVersionInfo;
import org.junit.jupiter.api.Test;

class PlanningBudgetTest {
  private final PlanningBudget budget = new PlanningBudget();

  @Test
  void allowsExactlyTheStatedSteps() {
    budget.charge(PlanningBudget.MAX_STEPS);
    assertThatThrownBy(() -> budget.charge(1)).hasMessageContaining("more than 1,000,000 steps");
  }

  @Test
  void stopsWhenTheThreadIsInterrupted() {
    budget.charge(1);
    Thread.currentThread().interrupt();
    try {
      assertThatThrownBy(() -> budget.charge(1_000)).isInstanceOf(CancellationException.class);
    } finally {
      Thread.interrupted();
    }
  }

  /** This is how a timeout or a cancel reaches a query that is being compiled. */
  @Test
  void stopsWhenTheDriverIsAborted() throws ReflectiveOperationException {
    String name =
        HiveVersionInfo.getVersion().startsWith("3.") ? "LockedDriverState" : "DriverState";
    Class<?> type =
        Class.forName(
            "org.apache.hadoop.hive.ql."
                + (HiveVersionInfo.getVersion().startsWith("3.") ? "Driver$" : "")
                + name);
    type.getMethod("abort").invoke(type.getMethod("get" + name).invoke(null));
    try {
      assertThatThrownBy(() -> budget.charge(1)).isInstanceOf(CancellationException.class);
    } finally {
      type.getMethod("remove" + name).invoke(null);
    }
  }
}
