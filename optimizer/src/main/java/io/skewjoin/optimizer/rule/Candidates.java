package io.skewjoin.optimizer.rule;

import static java.util.stream.Collectors.toList;

import io.skewjoin.optimizer.plan.Exchange;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.hadoop.hive.ql.exec.Operator;

/**
 * The joins of a statement that may be rewritten, and why a hint or a large join has no candidate.
 */
public final class Candidates {
  private final List<Candidate> candidates = new ArrayList<>();
  private final Map<String, SkewDecision> skipBySubject = new LinkedHashMap<>();
  private final Set<Operator<?>> hintedJoins = new HashSet<>();

  /** The better side comes first. */
  public List<Candidate> getCandidates(Exchange exchange) {
    return candidates.stream()
        .filter(candidate -> candidate.exchange.getJoin().equals(exchange.getJoin()))
        .collect(toList());
  }

  /** Each subject is a phrase such as "the join of o in Reducer 2". */
  public Map<String, SkewDecision> getSkips() {
    return skipBySubject;
  }

  /** Drops every candidate if the rows of this join depend on their order. */
  public void dropAllIfOrderDependent(Exchange exchange) {
    RouteRestrictions.findOrderDependence(exchange)
        .ifPresent(
            skip -> {
              candidates.forEach(candidate -> addSkip(candidate.toString(), skip));
              candidates.clear();
            });
  }

  void addSkip(String subject, Skip skip) {
    skipBySubject.putIfAbsent(subject, SkewDecision.skip(skip, null));
  }

  /** Keeps automatic mode away from the join, whatever becomes of the hint. */
  void markHinted(Exchange exchange) {
    hintedJoins.add(exchange.getJoin());
  }

  boolean isHinted(Exchange exchange) {
    return hintedJoins.contains(exchange.getJoin());
  }

  void add(Candidate candidate) {
    candidates.add(candidate);
  }
}
