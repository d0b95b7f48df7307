package org.sepia.capture.internal.log;

import static org.sepia.capture.internal.log.TextPreset.Counted.ALWAYS;
import static org.sepia.capture.internal.log.TextPreset.Counted.AS_LAST_RESORT;
import static org.sepia.capture.internal.log.TextPreset.Counted.IN_ADVANCE;
import static org.sepia.capture.internal.log.TextPreset.Counted.NEVER;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.sepia.capture.internal.flow.FlowRecord;

/**
 * A program whose lines are alerts. The groups of a rule's pattern are {@link RecordFields}.
 *
 * <p>Attackers write parts of these lines. So each pattern must match the whole message, and finds
 * the address at an end that the program wrote. Free text has a bounded length or is matched
 * possessively, which bounds the work for a line.
 *
 * @param programs how its names in syslog begin
 * @param signature of its alerts
 * @param protocol of its alerts, where the lines name none
 */
record TextPreset(
    LogFormat format, List<String> programs, String signature, int protocol, List<Rule> rules) {
  /** A server tells of one failed login in up to three lines, and it must count once. */
  enum Counted {
    ALWAYS,
    /** And stands for the connection's next line too. */
    IN_ADVANCE,
    /** Unless a line of the connection has counted. */
    AS_LAST_RESORT,
    /** It only shows whose log this is. */
    NEVER
  }

  /** A kind of message, and the numbers of its pattern's groups, all of which have names. */
  record Rule(Counted counted, Pattern pattern, Map<String, Integer> groups) {
    private static final Pattern GROUP = Pattern.compile("\\(\\?<(\\w+)>");

    Rule(Counted counted, String pattern) {
      this(counted, Pattern.compile(pattern, Pattern.DOTALL), new HashMap<>());
      GROUP
          .matcher(pattern)
          .results()
          .forEach(name -> groups.put(name.group(1), groups.size() + 1));
    }

    @Nullable EntryFields match(String message) {
      Matcher parts = pattern.matcher(message);
      if (!parts.matches()) {
        return null;
      }
      return new EntryFields(
          name -> {
            Integer group = groups.get(name);
            return group == null ? null : parts.group(group);
          });
    }
  }

  private static final String SOURCE = "(?<src>[^\\s%]{2,255}+)(?:%\\S{1,32}+)?";
  private static final String CLIENT = SOURCE + " port (?<sport>\\d{1,5}+)";
  private static final String OLD_CLIENT = SOURCE + "(?: port (?<sport>\\d{1,5}+))?";
  private static final String PREAUTH = "(?: \\[preauth\\])?";

  /** sshd cuts a message at 500 characters. */
  private static final String USER = ".{0,500}";

  private static final TextPreset SSHD =
      new TextPreset(
          LogFormat.SSHD,
          List.of("sshd", "ssh.service", "ssh@"),
          "sshd:failed_login",
          FlowRecord.TCP,
          List.of(
              new Rule(
                  ALWAYS,
                  "Failed (?:password|keyboard-interactive\\S*+) for "
                      + USER
                      + " from "
                      + CLIENT
                      + "(?: ssh2)?"
                      + PREAUTH),
              new Rule(IN_ADVANCE, "I(?:nvalid|llegal) user " + USER + " from " + OLD_CLIENT),
              new Rule(
                  AS_LAST_RESORT,
                  "(?:Connection (?:closed|reset) by|Disconnected from) (?:authenticating|invalid) user "
                      + USER
                      + " "
                      + CLIENT
                      + PREAUTH),
              // A certificate's ID follows the address, and is free text too. So the message must
              // be short and end in a plain key, or have only one place where the address can be.
              new Rule(
                  ALWAYS,
                  "Failed publickey for .{0,120} from " + CLIENT + " ssh2: \\S{1,40}+ \\S{1,100}+"),
              new Rule(
                  ALWAYS,
                  "Failed (?!none)\\S++ for (?!.{0,500} ssh2: .{0,500} ssh2)"
                      + USER
                      + " from "
                      + CLIENT
                      + " ssh2(?:: .{0,500}+)?"),
              new Rule(
                  AS_LAST_RESORT,
                  "(?:error: )?maximum authentication attempts exceeded for "
                      + USER
                      + " from "
                      + CLIENT
                      + " ssh2"
                      + PREAUTH),
              new Rule(
                  NEVER,
                  "(?:Accepted \\S++ for|(?:error: )?Received disconnect from|Server listening on) .*+")));

  private static final TextPreset FAIL2BAN =
      new TextPreset(
          LogFormat.FAIL2BAN,
          List.of("fail2ban"),
          "fail2ban:ban",
          0,
          List.of(
              new Rule(
                  ALWAYS,
                  "(?:[\\d-]{10} [\\d:,]{8,12}+ )?(?:fail2ban\\.actions *+(?:\\[\\d++\\])?: )?(?:(?:NOTICE|WARNING) ++)?\\[[^\\]]++\\] Ban "
                      + SOURCE)));

  /**
   * The common and combined formats, perhaps after a virtual host. Quotes in a name are escaped.
   */
  private static final TextPreset ACCESS =
      new TextPreset(
          LogFormat.ACCESS_LOG,
          List.of("nginx", "apache", "httpd"),
          "http",
          FlowRecord.TCP,
          List.of(
              new Rule(
                  ALWAYS,
                  "(?:(?<host>\\S++) )??"
                      + SOURCE
                      + " - (?>.{1,8192}? \\[(?<time>\\d\\d/\\w{3}/\\d{4}:[^\\]]{8,30}+|\\d{4}-[^\\]]{14,30}+)\\] \")(?<request>(?:[^\"\\\\]++|\\\\.)*+)\" (?<detail>\\d{3})(?: (?<rest>.*+))?")));

  /**
   * An ICMP error goes on with the header of the packet that caused it, so the first fields hold.
   */
  private static final TextPreset NETFILTER =
      new TextPreset(
          LogFormat.NETFILTER,
          List.of("kernel", "ulogd"),
          "netfilter:packet",
          0,
          List.of(
              new Rule(
                  ALWAYS,
                  "(?>.{0,200}?IN=\\S{0,16}+ OUT=)(?>.{0,400}? SRC=)(?<src>\\S++) DST=(?<dst>\\S++)(?>.{0,400}? PROTO=)(?<proto>\\S++)"
                      + "(?: SPT=(?<sport>\\d++) DPT=(?<dport>\\d++)| TYPE=(?<type>\\d++) CODE=(?<code>\\d++))?(?: .*+)?")));

  static final List<TextPreset> ALL = List.of(SSHD, FAIL2BAN, ACCESS, NETFILTER);

  /** The name may be a path. */
  boolean isOf(String program) {
    int name = program.lastIndexOf('/') + 1;
    for (String start : programs) {
      if (program.startsWith(start, name)) {
        return true;
      }
    }
    return false;
  }

  /** The preset that a line belongs to, by its program or else by its message. */
  static Optional<TextPreset> of(SyslogLine line) {
    return ALL.stream()
        .filter(
            preset ->
                line.program().isEmpty()
                    ? preset.rules.stream().anyMatch(rule -> rule.match(line.message()) != null)
                    : preset.isOf(line.program()))
        .findFirst();
  }
}
