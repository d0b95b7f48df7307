package org.sepia.federation.internal.edition;

import com.google.common.base.Strings;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.sepia.protocol.Bounds;
import org.sepia.protocol.Input;
import org.sepia.protocol.Noise;
import org.sepia.protocol.Option;
import org.sepia.protocol.Protocol;

/**
 * A key of a job's table in the federation file. What the reader allows, how {@code federation add}
 * writes a value, and what digests, approvals, {@code diff} and {@code explain} cover all come from
 * {@link #all}.
 */
public sealed interface Term {
  /** Off, one indicator is one key however it is spelled. */
  Option EXACT_KEYS =
      Option.flag(
              "exact-keys",
              "Read tables and compare keys as release 1.0.0 did, with no respelling.")
          .sinceFormat(2, "1");

  /** How far members may pass the results on, by the Traffic Light Protocol. Outputs carry it. */
  Option TLP =
      Option.word(
              "tlp",
              "How far the results may be passed on.",
              "amber",
              "clear",
              "green",
              "amber-strict",
              "red")
          .sinceFormat(2, "amber");

  /**
   * The terms of every job. Add one as {@code new OfOption("", OPTION)}, with an option that has
   * {@link Option#sinceFormat}. It is then also an option of {@code sepia run}, and a peer reads it
   * from the job like a protocol's own.
   */
  static List<Term> all() {
    return List.of(
        new OfJob("protocol", Syntax.TEXT, terms -> terms.layout().protocol().name()),
        new OfJob("data", Syntax.TEXT, JobTerms::data),
        new OfJob("min-inputs", Syntax.LITERAL, terms -> terms.job().minInputs()),
        new OfJob("verify", Syntax.LITERAL, terms -> terms.job().isVerified()),
        new OfJob("clip", Syntax.LITERAL, terms -> terms.job().isClipping()),
        new OfSummary("feature"),
        new OfSummary("count"),
        new OfSummary("filter"),
        new OfSummary("model"),
        new OfOption("", EXACT_KEYS),
        new OfOption("", TLP),
        new OfScope("every", Syntax.OPTION, JobScope::every),
        new OfScope("over", Syntax.OPTION, JobScope::over),
        new OfScope(
            "without",
            Syntax.LIST,
            scope -> Strings.emptyToNull(String.join(", ", scope.without()))),
        new OfScope("benign", Syntax.LIST, JobScope::benignSummary),
        new OfScope("per-day", Syntax.OPTION, scope -> scope.perDay() == 0 ? null : scope.perDay()),
        OfScope.replay("replay-from", JobScope.Replay::from),
        OfScope.replay("replay-until", JobScope.Replay::until),
        OfScope.replay("replay-at", JobScope.Replay::at),
        OfScope.replay("replay-pace", JobScope.Replay::pace),
        new OfBounds("length", Input.Kind.VECTOR, Bounds::length),
        new OfBounds("labels", Input.Kind.VECTOR, Syntax.LIST, "labels", Bounds::labels),
        new OfBounds(
            "max-value", Input.Kind.VECTOR, Syntax.NUMBERS, "max-value", b -> spell(b, b::max)),
        new OfRange("min-value", Syntax.NUMBERS, b -> spell(b, b::min)),
        new OfRange("decimals", Syntax.LITERAL, b -> Integer.toString(b.decimals())),
        new OfBounds("max-events", Input.Kind.EVENTS, Bounds::length),
        new OfBounds("max-weight", Input.Kind.EVENTS, Bounds::max),
        new OfBounds("key-kinds", Input.Kind.EVENTS, Syntax.LIST, "keys", Term::keys),
        new OfBounds("key-bits", Input.Kind.EVENTS, Syntax.LITERAL, "keys", Term::keys));
  }

  /** How a value from the command line, which has no quotes, is written in TOML. */
  enum Syntax {
    TEXT,
    /** Texts, separated by commas. */
    LIST,
    /** An integer, true or false if it looks like one, and otherwise text. */
    LITERAL,
    /** The same, or a decimal. */
    OPTION,
    /** One such value, or a list of them separated by commas. */
    NUMBERS
  }

  String key();

  Syntax syntax();

  /** The first format of the federation file that has it. */
  default int firstFormat() {
    return 1;
  }

  /** Adds its value in a job, if it has one there, in the spelling that digests cover for good. */
  void describe(JobTerms job, Map<String, String> into);

  /** A term that {@code JobTable} reads by itself. */
  record OfJob(String key, Syntax syntax, Function<JobTerms, Object> value) implements Term {
    @Override
    public void describe(JobTerms job, Map<String, String> into) {
      into.put(key, value.apply(job).toString());
    }
  }

  /** Text that says how an input peer makes its input. It has no default. */
  record OfSummary(String key) implements Term {
    @Override
    public Syntax syntax() {
      return Syntax.TEXT;
    }

    @Override
    public void describe(JobTerms job, Map<String, String> into) {
      String value = job.summary().get(key);
      if (value != null) {
        into.put(key, value);
      }
    }
  }

  /** A part of the {@link JobScope}. It is described where it has a value. */
  record OfScope(String key, Syntax syntax, Function<JobScope, @Nullable Object> value)
      implements Term {
    static OfScope replay(String key, Function<JobScope.Replay, Object> part) {
      return new OfScope(
          key, Syntax.OPTION, scope -> Optional.ofNullable(scope.replay()).map(part).orElse(null));
    }

    @Override
    public int firstFormat() {
      return 2;
    }

    @Override
    public void describe(JobTerms job, Map<String, String> into) {
      Object given = value.apply(job.scope());
      if (given != null) {
        into.put(key, given instanceof Duration time ? Timing.spell(time) : given.toString());
      }
    }
  }

  /**
   * A bound on one kind of input.
   *
   * @param label what it is described as
   */
  record OfBounds(
      String key, Input.Kind kind, Syntax syntax, String label, Function<Bounds, Object> value)
      implements Term {
    OfBounds(String key, Input.Kind kind, Function<Bounds, Object> value) {
      this(key, kind, Syntax.LITERAL, key, value);
    }

    @Override
    public void describe(JobTerms job, Map<String, String> into) {
      if (job.job().bounds().kind() == kind) {
        into.put(label, value.apply(job.job().bounds()).toString());
      }
    }
  }

  /** A bound on vectors that format 2 added. It is described unless it is 0. */
  record OfRange(String key, Syntax syntax, Function<Bounds, String> value) implements Term {
    @Override
    public int firstFormat() {
      return 2;
    }

    @Override
    public void describe(JobTerms job, Map<String, String> into) {
      String text = value.apply(job.job().bounds());
      if (!text.equals("0")) {
        into.put(key, text);
      }
    }
  }

  /** A limit as people write it: one number, or a list if the positions differ. */
  static String spell(Bounds bounds, IntToLongFunction limit) {
    List<String> all =
        IntStream.range(0, bounds.isUniform() ? 1 : bounds.length())
            .mapToObj(i -> BigDecimal.valueOf(limit.applyAsLong(i), bounds.decimals()))
            .map(number -> number.stripTrailingZeros().toPlainString())
            .toList();
    return all.stream().allMatch(all.get(0)::equals) ? all.get(0) : all.toString();
  }

  /**
   * A term with its own type, range and defaults.
   *
   * @param prefix what comes before its name when it is described
   */
  record OfOption(String prefix, Option option) implements Term {
    @Override
    public String key() {
      return option.name();
    }

    @Override
    public Syntax syntax() {
      return Syntax.OPTION;
    }

    @Override
    public int firstFormat() {
      return option.firstFormat();
    }

    @Override
    public void describe(JobTerms job, Map<String, String> into) {
      if (option.equals(Noise.EPSILON) || option.equals(Noise.SENSITIVITY)) {
        if (job.layout()
            .isNoisy()) { // with no prefix, unlike a plug-in's own options of these names
          into.put(key(), job.job().getText(option));
        }
      } else if (firstFormat() <= job.job().format()) {
        into.put(prefix + key(), job.job().getText(option));
      }
    }
  }

  /** The terms of a job with this protocol. */
  static List<Term> of(Protocol<?> protocol) {
    return merge(all(), protocol.options());
  }

  /** A protocol's option keeps its name against a newer term, which then stays at its default. */
  static List<Term> merge(List<Term> common, List<Option> own) {
    List<Term> terms = new ArrayList<>(common);
    for (Option option : own) {
      terms.removeIf(
          term -> term.key().equals(option.name()) && term.firstFormat() > option.firstFormat());
      terms.add(new OfOption("options.", option));
    }
    return terms;
  }

  /** The terms of a job with this protocol that are options, its own among them. */
  static List<Option> options(Protocol<?> protocol) {
    return only(OfOption.class, of(protocol)).stream().map(OfOption::option).toList();
  }

  static List<String> scopeKeys(Protocol<?> protocol) {
    return only(OfScope.class, of(protocol)).stream().map(Term::key).toList();
  }

  static List<String> summaryKeys() {
    return only(OfSummary.class, all()).stream().map(Term::key).toList();
  }

  static List<String> boundKeys(Protocol<?> protocol, Input.Kind kind) {
    return of(protocol).stream()
        .filter(
            term ->
                term instanceof OfBounds bound
                    ? bound.kind() == kind
                    : term instanceof OfRange && kind == Input.Kind.VECTOR)
        .map(Term::key)
        .toList();
  }

  private static <T extends Term> List<T> only(Class<T> type, List<Term> terms) {
    return terms.stream().filter(type::isInstance).map(type::cast).toList();
  }

  private static String keys(Bounds bounds) {
    return bounds.keyFormat().kinds() + " of " + bounds.keyFormat().valueBits() + " bits";
  }
}
