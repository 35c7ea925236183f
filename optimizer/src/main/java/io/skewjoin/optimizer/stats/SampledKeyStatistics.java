package io.skewjoin.optimizer.stats;

import static java.util.Collections.emptyList;

import io.skewjoin.optimizer.plan.ColumnLineage;
import io.skewjoin.optimizer.plan.Failures;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.TimeoutException;
import javax.annotation.Nullable;
import org.apache.commons.lang3.exception.ExceptionUtils;

/**
 * Reads a join's tables, and calls its key functions. It must not be used under the compile lock.
 */
public final class SampledKeyStatistics implements KeyStatistics {
  private final SamplingExecutor executor;
  private final @Nullable LiteralKeys literals;
  private final List<List<ColumnLineage>> lineagesBySide;
  private final Collection<Integer> keyPositions;
  private final Map<Integer, KeySample> sampleBySide = new HashMap<>();

  public SampledKeyStatistics(
      SamplingExecutor executor,
      @Nullable LiteralKeys literals,
      List<List<ColumnLineage>> lineagesBySide,
      Collection<Integer> keyPositions) {
    this.executor = executor;
    this.literals = literals;
    this.lineagesBySide = lineagesBySide;
    this.keyPositions = keyPositions;
  }

  @Override
  public Optional<KeySample> getLiteralKeys() {
    return Optional.ofNullable(literals)
        .map(
            values ->
                runStep(
                    "evaluating its key on the literal values", () -> executor.evaluate(values)));
  }

  @Override
  public KeySample getSample(int side) {
    List<ColumnLineage> lineages = lineagesBySide.get(side);
    return sampleBySide.computeIfAbsent(
        side,
        unused ->
            runStep(
                "finding hot keys",
                () ->
                    lineages.isEmpty() ? KeySample.EMPTY : executor.find(lineages, keyPositions)));
  }

  private static KeySample runStep(String description, Callable<KeySample> step) {
    try {
      return step.call();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new CancellationException();
    } catch (CancellationException cancelled) {
      throw cancelled;
    } catch (Exception e) {
      Throwable cause = ExceptionUtils.getRootCause(e) == null ? e : ExceptionUtils.getRootCause(e);
      return new KeySample(
          emptyList(),
          0,
          cause instanceof TimeoutException
              ? description + " took longer than skewjoin.discovery.timeout"
              : description + " failed (" + Failures.describe(cause) + ")");
    }
  }
}
