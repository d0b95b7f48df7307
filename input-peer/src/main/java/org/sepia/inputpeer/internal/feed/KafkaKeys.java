package org.sepia.inputpeer.internal.feed;

import com.google.common.primitives.Ints;
import java.time.Clock;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.sepia.capture.internal.exports.ExportOptions;
import org.sepia.capture.internal.kafka.KafkaFlows;
import org.sepia.capture.internal.kafka.Topic;
import org.sepia.capture.internal.stream.FlowSource;
import org.sepia.federation.internal.config.ConfigTable;
import org.sepia.federation.internal.config.Values;

/** The keys of {@code [data.NAME]} that name a Kafka topic. */
final class KafkaKeys {
  static final Sources.Kind KIND =
      new Sources.Kind(
          "kafka",
          List.of(
              "kafka-topic",
              "kafka-group",
              "kafka-partitions",
              "kafka-properties",
              "sampling-rate"),
          KafkaKeys::sources);

  private static final int DEFAULT_PORT = 9092;

  private KafkaKeys() {}

  private static List<FlowSource> sources(ConfigTable table) {
    List<String> brokers =
        table.texts("kafka").stream()
            .map(text -> Values.spell(Values.address(table.place("kafka"), text, DEFAULT_PORT)))
            .toList();
    Set<Integer> partitions = new TreeSet<>();
    for (String text : table.texts("kafka-partitions")) {
      Integer number = Ints.tryParse(text);
      if (number == null || number < 0) {
        throw table.error(
            "kafka-partitions", "these are not partitions' numbers", "write them like [0, 1]");
      }
      partitions.add(number);
    }
    Topic topic =
        new Topic(
            brokers,
            name(table, "kafka-topic", "flow-messages"),
            name(table, "kafka-group", "sepia-" + table.name()),
            partitions,
            table.path("kafka-properties").orElse(null));
    ExportOptions rates = ExportSources.options(table);
    return List.of(
        new FlowSource(
            "kafka %s as %s".formatted(topic.name(), topic.group()),
            position -> new KafkaFlows(topic, rates, Clock.systemUTC(), position)));
  }

  private static String name(ConfigTable table, String key, String byDefault) {
    String name = table.text(key, byDefault);
    if (!name.matches("[A-Za-z0-9._-]{1,249}")) {
      throw table.error(
          key, "this is no name in Kafka", "use letters, digits, dots, hyphens and underscores");
    }
    return name;
  }
}
