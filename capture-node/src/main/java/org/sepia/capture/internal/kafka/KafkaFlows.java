package org.sepia.capture.internal.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Joiner;
import com.google.common.base.Splitter;
import com.google.common.base.Throwables;
import java.time.Clock;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.consumer.OffsetAndTimestamp;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.PartitionInfo;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.jspecify.annotations.Nullable;
import org.sepia.capture.internal.BadInputException;
import org.sepia.capture.internal.flow.FlowRecord;
import org.sepia.capture.internal.log.GoflowRecords;
import org.sepia.capture.internal.stream.FlowStream;

/**
 * The goflow2 records in some partitions of a topic.
 *
 * <p>Partitions are assigned and never rebalanced: one that moved in the middle of a window would
 * leave its first records in one collector's summary and be replayed into another's. An empty fetch
 * does not show that all is read, as the broker may be away, so each round reads up to the end
 * offsets that the broker gave at its beginning.
 */
public final class KafkaFlows implements FlowStream {
  private static final Duration PATIENCE = Duration.ofSeconds(10);
  private static final Duration FETCH = Duration.ofMillis(100);
  private static final Duration FIRST_REACH = Duration.ofHours(1);
  private static final long ROUND_EVERY_MILLIS = 100;
  private static final int LARGEST_RECORD = 64 << 10;

  private final Topic topic;
  private final Clock clock;
  private final Consumer<byte[], byte[]> consumer;

  /** By partition, the offset of the first record that is not delivered. */
  private final Map<Integer, Long> next = new TreeMap<>();

  private Iterator<ConsumerRecord<byte[], byte[]>> fetched = Collections.emptyIterator();
  private Map<TopicPartition, Long> ends = Map.of();
  private long roundEnded;
  private long unreadable;
  private long gaps;
  private long failedCommits;

  /** Without a position it begins at the group's offsets, and without those an hour ago. */
  public KafkaFlows(Topic topic, Clock clock, @Nullable String position) throws BadInputException {
    this.topic = topic;
    this.clock = clock;
    try {
      consumer =
          new KafkaConsumer<>(
              topic.clientProperties(), new ByteArrayDeserializer(), new ByteArrayDeserializer());
    } catch (KafkaException e) {
      throw failure(e);
    }
    try {
      assign(position == null ? Map.of() : offsets(position));
    } catch (KafkaException e) {
      close();
      throw failure(e);
    } catch (BadInputException e) {
      close();
      throw e;
    }
  }

  /** Takes up the partitions that it does not read yet. */
  private void assign(Map<Integer, Long> known) throws BadInputException {
    Set<Integer> existing = new TreeSet<>();
    for (PartitionInfo partition : consumer.partitionsFor(topic.name(), PATIENCE)) {
      existing.add(partition.partition());
    }
    if (existing.isEmpty() || !existing.containsAll(topic.partitions())) {
      throw new BadInputException(
          "Kafka topic " + topic.name(),
          existing.isEmpty()
              ? "there is no such topic"
              : "it has only " + existing.size() + " partitions",
          "check kafka-topic and kafka-partitions");
    }
    Set<Integer> wanted = topic.partitions().isEmpty() ? existing : topic.partitions();
    if (next.keySet().containsAll(wanted)) {
      return;
    }
    consumer.assign(wanted.stream().map(this::partition).toList());
    for (int number : wanted) {
      if (!next.containsKey(number)) {
        Long offset = known.get(number);
        next.put(number, offset != null ? offset : firstOffset(partition(number)));
      }
    }
    next.forEach((number, offset) -> consumer.seek(partition(number), offset));
  }

  private long firstOffset(TopicPartition partition) {
    OffsetAndMetadata committed = consumer.committed(Set.of(partition), PATIENCE).get(partition);
    if (committed != null) {
      return committed.offset();
    }
    long end = consumer.endOffsets(Set.of(partition), PATIENCE).getOrDefault(partition, 0L);
    long since = clock.instant().minus(FIRST_REACH).toEpochMilli();
    OffsetAndTimestamp first =
        consumer.offsetsForTimes(Map.of(partition, since), PATIENCE).get(partition);
    return first == null ? end : first.offset();
  }

  @Override
  public boolean poll(FlowRecord flow) throws BadInputException {
    try {
      while (fetched.hasNext() || fetch()) {
        ConsumerRecord<byte[], byte[]> record = fetched.next();
        next.put(record.partition(), record.offset() + 1);
        byte[] json = record.value();
        if (json != null
            && json.length <= LARGEST_RECORD
            && GoflowRecords.read(new String(json, UTF_8), flow)) {
          return true;
        }
        unreadable++;
      }
      return false;
    } catch (KafkaException e) {
      throw failure(e);
    }
  }

  /** Fetches more of this round's records, or ends it. */
  private boolean fetch() throws BadInputException {
    if (ends.isEmpty()) {
      if (Math.abs(clock.millis() - roundEnded) < ROUND_EVERY_MILLIS) {
        return false;
      }
      assign(Map.of());
      ends = consumer.endOffsets(consumer.assignment(), PATIENCE);
      // Only a fetch tells a topic that was made anew from a new leader that lags for a moment.
      boolean beyond =
          ends.entrySet().stream()
              .anyMatch(end -> consumer.position(end.getKey(), PATIENCE) > end.getValue());
      if (beyond && fetchOnce()) {
        return true;
      }
    }
    for (long tries = PATIENCE.dividedBy(FETCH); tries > 0; tries--) {
      if (ends.entrySet().stream()
          .allMatch(end -> consumer.position(end.getKey(), PATIENCE) >= end.getValue())) {
        ends = Map.of();
        roundEnded = clock.millis();
        return false;
      }
      if (fetchOnce()) {
        return true;
      }
    }
    throw new TimeoutException();
  }

  private boolean fetchOnce() {
    try {
      fetched = consumer.poll(FETCH).iterator();
    } catch (OffsetOutOfRangeException e) {
      e.partitions().forEach(this::rewind);
    }
    return fetched.hasNext();
  }

  private void rewind(TopicPartition partition) {
    gaps++;
    consumer.seekToBeginning(Set.of(partition));
    next.put(partition.partition(), consumer.position(partition, PATIENCE));
  }

  @Override
  public Optional<String> position() {
    return Optional.of(Joiner.on(',').withKeyValueSeparator(':').join(next));
  }

  private static Map<Integer, Long> offsets(String position) {
    Map<Integer, Long> offsets = new HashMap<>();
    Splitter.on(',')
        .withKeyValueSeparator(':')
        .split(position)
        .forEach((number, offset) -> offsets.put(Integer.valueOf(number), Long.valueOf(offset)));
    return offsets;
  }

  /** A commit that fails costs nothing but a longer replay for a host without the position. */
  @Override
  public void release(String position) {
    Map<TopicPartition, OffsetAndMetadata> offsets = new HashMap<>();
    offsets(position)
        .forEach((number, offset) -> offsets.put(partition(number), new OffsetAndMetadata(offset)));
    offsets.keySet().retainAll(consumer.assignment());
    try {
      consumer.commitSync(offsets, Duration.ofSeconds(2));
    } catch (KafkaException e) {
      failedCommits++;
    }
  }

  @Override
  public Set<String> shards() {
    Set<String> shards = new TreeSet<>();
    next.keySet()
        .forEach(number -> shards.add(partition(number) + " of the group " + topic.group()));
    return shards;
  }

  @Override
  public Map<String, Long> counters() {
    return Map.of(
        "unreadable_records", unreadable, "retention_gaps", gaps, "failed_commits", failedCommits);
  }

  private TopicPartition partition(int number) {
    return new TopicPartition(topic.name(), number);
  }

  /** The client's own messages may quote its properties, and so a password. */
  private BadInputException failure(KafkaException e) {
    return new BadInputException(
        "Kafka topic " + topic.name(),
        "it cannot be read from %s (%s)"
            .formatted(
                String.join(", ", topic.brokers()),
                Throwables.getRootCause(e).getClass().getSimpleName()),
        "check the brokers, and the TLS and SASL settings in kafka-properties");
  }

  @Override
  public void close() {
    consumer.close(CloseOptions.timeout(Duration.ofSeconds(1)));
  }
}
