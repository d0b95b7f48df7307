package org.sepia.results.internal.store;

import static com.google.common.base.Preconditions.checkState;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.primitives.Doubles;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.sepia.internal.check.CoreLimits;
import org.sepia.protocol.Bounds;
import org.sepia.protocol.Input;
import org.sepia.protocol.Job;
import org.sepia.protocol.Protocol;
import org.sepia.protocol.ResultType;
import org.sepia.protocol.ResultType.Kind;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A result as its protocol describes it. A plug-in whose description fails costs its job the series
 * of that window, and nothing else.
 *
 * @param numbers the scalars or the vector
 */
public record TypedResult(ResultShape shape, List<Double> numbers, List<RevealedKey> keys) {
  private static final Logger LOG = LoggerFactory.getLogger(TypedResult.class);
  private static final TypedResult NONE = new TypedResult(ResultShape.NONE, List.of(), List.of());

  /** What a protocol says of a job's results, if anything. */
  public static Optional<ResultShape> shape(Protocol<?> protocol, Job job) {
    return ask(
        protocol,
        () ->
            protocol
                .resultType(job)
                .map(type -> ResultShape.of(type).withOwn(isOwn(protocol, job))),
        Optional.empty());
  }

  /** An input peer's own scalars or vector, if the protocol gives them. */
  public static List<Double> local(Protocol<?> protocol, Job job, Input input) {
    Supplier<List<Double>> local =
        () -> {
          double[] numbers = protocol.localValue(job, input);
          return numbers.length == 0
              ? List.of()
              : protocol.resultType(job).map(type -> checked(type, job, numbers)).orElse(List.of());
        };
    return ask(protocol, local, List.of());
  }

  /** Of a value that this protocol has read. */
  public static <R> TypedResult of(Protocol<R> protocol, Job job, Object value) {
    @SuppressWarnings("unchecked")
    R result = (R) value;
    Supplier<TypedResult> typed =
        () ->
            protocol
                .resultType(job)
                .map(
                    type ->
                        new TypedResult(
                            ResultShape.of(type),
                            numbers(protocol, type, job, type.numbersOf(result)),
                            type.rowsOf(result).stream().map(RevealedKey::of).toList()))
                .orElseGet(() -> byDefault(Json.tree(value), job.bounds()));
    TypedResult described = ask(protocol, typed, NONE);
    return new TypedResult(
        described.shape.withOwn(isOwn(protocol, job)), described.numbers, described.keys);
  }

  private static boolean isOwn(Protocol<?> protocol, Job job) {
    return !protocol.privateOutputs(job).isEmpty();
  }

  /** The value to print. A described vector gets the job's labels, unless it has its own. */
  public static Object labelled(Protocol<?> protocol, Job job, Object value) {
    List<String> labels = job.bounds().labels();
    if (!labels.isEmpty()
        && shape(protocol, job).filter(shape -> shape.kind() == Kind.VECTOR).isPresent()
        && Json.tree(value) instanceof ObjectNode tree
        && !tree.has(ResultComponent.LABELS)) {
      return tree.<JsonNode>set(ResultComponent.LABELS, Json.tree(labels));
    }
    return value;
  }

  /** A member that was handed no private output may have none. */
  private static List<Double> numbers(
      Protocol<?> protocol, ResultType<?> type, Job job, double[] numbers) {
    return numbers.length == 0 && isOwn(protocol, job) ? List.of() : checked(type, job, numbers);
  }

  private static List<Double> checked(ResultType<?> type, Job job, double[] numbers) {
    checkState(
        numbers.length
            == (type.kind() == Kind.VECTOR ? length(job.bounds()) : type.names().size()));
    return Doubles.asList(numbers);
  }

  private static int length(Bounds bounds) {
    return bounds.kind() == Input.Kind.VECTOR ? bounds.length() : -1;
  }

  /** Rows if it has keys; else its first vector as long as the input; else its first numbers. */
  private static TypedResult byDefault(JsonNode result, Bounds bounds) {
    List<ResultComponent> components = ResultComponent.of(result, "result");
    if (components.stream().anyMatch(ResultComponent::holdsKeys)) {
      return new TypedResult(
          ResultShape.plain(Kind.ROWS, List.of()), List.of(), ResultComponent.keys(result));
    }
    Map<String, Double> scalars = new LinkedHashMap<>();
    for (ResultComponent component : components) {
      JsonNode value = component.value();
      if (component.isVector() && value.size() == length(bounds)) {
        return new TypedResult(
            ResultShape.plain(Kind.VECTOR, List.of(component.name())),
            component.items().map(JsonNode::asDouble).toList(),
            List.of());
      } else if (component.isVector()) {
        for (int i = 0; i < Math.min(value.size(), CoreLimits.MAX_SCALARS); i++) {
          scalars.put(component.name() + " " + i, value.get(i).asDouble());
        }
      } else if (value.isNumber()) {
        scalars.put(component.name(), value.asDouble());
      }
    }
    return new TypedResult(
        ResultShape.plain(Kind.SCALARS, List.copyOf(scalars.keySet())),
        List.copyOf(scalars.values()),
        List.of());
  }

  private static <T> T ask(Protocol<?> protocol, Supplier<T> question, T otherwise) {
    try {
      return question.get();
    } catch (RuntimeException | LinkageError e) { // whose message may hold a private value
      LOG.warn(
          "The protocol {} failed to describe a result ({}). Its resultType and localValue must"
              + " give one number for each name or position.",
          protocol.name(),
          e.getClass().getName());
      return otherwise;
    }
  }
}
