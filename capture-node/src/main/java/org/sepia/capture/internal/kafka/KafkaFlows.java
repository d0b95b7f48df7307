package org.sepia.capture.internal.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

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
import org.apache.kafka.clients.consumer.LogTruncationException;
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
import org.sepia.capture.internal.exports.ExportOptions;
import org.sepia.capture.internal.flow.FlowRecord;
import org.sepia.capture.internal.flow.Prefix;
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
  private static final CloseOptions CLOSING = CloseOptions.timeout(Duration.ofSeconds(1));
  private static final long ROUND_EVERY_MILLIS = 100;
  private static final int LARGEST_RECORD = 64 << 10;

  private final Topic topic;
  private final Clock clock;
  private final Consumer<byte[], byte[]> consumer;

  /** Is assigned nothing, so it has no cache of the topic and asks a broker each time. */
  private final Consumer<byte[], byte[]> metadata;

  private final ExportOptions rates;
  private final GoflowRecords parser = new GoflowRecords();
  private final Map<Integer, PartitionPosition> positions = new TreeMap<>();

  private Iterator<ConsumerRecord<byte[], byte[]>> fetched = Collections.emptyIterator();
  private Map<TopicPartition, Long> ends = Map.of();
  private long roundEnded;
  private long unreadable;
  private long retentionGaps;
  private long truncations;
  private long unknownRates;
  private long arrival;
  private long failedCommits;

  /** Without a position it begins at the group's offsets, and without those an hour ago. */
  public KafkaFlows(Topic topic, ExportOptions rates, Clock clock, @Nullable String position)
      throws BadInputException {
    this.topic = topic;
    this.rates = rates;
    this.clock = clock;
    Map<Integer, PartitionPosition> known =
        position == null ? Map.of() : PartitionPosition.parse(place(topic), position);
    consumer = connect(topic);
    try {
      metadata = connect(topic);
    } catch (BadInputException e) {
      consumer.close(CLOSING);
      throw e;
    }
    try {
      assign(known);
    } catch (KafkaException e) {
      close();
      throw failure(topic, e);
    } catch (BadInputException e) {
      close();
      throw e;
    }
  }

  private static Consumer<byte[], byte[]> connect(Topic topic) throws BadInputException {
    try {
      return new KafkaConsumer<>(
          topic.clientProperties(), new ByteArrayDeserializer(), new ByteArrayDeserializer());
    } catch (KafkaException e) {
      throw failure(topic, e);
    }
  }

  /** Takes up the partitions that it does not read yet. */
  private void assign(Map<Integer, PartitionPosition> known) throws BadInputException {
    Set<Integer> existing = new TreeSet<>();
    for (PartitionInfo partition : metadata.partitionsFor(topic.name(), PATIENCE)) {
      existing.add(partition.partition());
    }
    if (existing.isEmpty() || !existing.containsAll(topic.partitions())) {
      throw new BadInputException(
          place(topic),
          existing.isEmpty()
              ? "there is no such topic"
              : "it has only " + existing.size() + " partitions",
          "check kafka-topic and kafka-partitions");
    }
    Set<Integer> wanted = topic.partitions().isEmpty() ? existing : topic.partitions();
    if (positions.keySet().containsAll(wanted)) {
      return;
    }
    boolean grown = topic.partitions().isEmpty() && !(known.isEmpty() && positions.isEmpty());
    consumer.assign(wanted.stream().map(this::partition).toList());
    for (int number : wanted) {
      if (!positions.containsKey(number)) {
        PartitionPosition stored = known.get(number);
        positions.put(
            number,
            stored != null ? stored : new PartitionPosition(firstOffset(partition(number), grown)));
      }
    }
    seek();
  }

  /** Drops what was fetched and not delivered. */
  private void seek() {
    fetched = Collections.emptyIterator();
    positions.forEach((number, position) -> consumer.seek(partition(number), position.resumeAt()));
  }

  private long firstOffset(TopicPartition partition, boolean isNew) {
    OffsetAndMetadata committed = consumer.committed(Set.of(partition), PATIENCE).get(partition);
    if (committed != null) {
      return committed.offset();
    }
    return offsetAt(partition, isNew ? 0 : clock.instant().minus(FIRST_REACH).toEpochMilli());
  }

  /** That of the first record with this timestamp or a later one, or else the end. */
  private long offsetAt(TopicPartition partition, long since) {
    long end = consumer.endOffsets(Set.of(partition), PATIENCE).getOrDefault(partition, 0L);
    OffsetAndTimestamp first =
        consumer.offsetsForTimes(Map.of(partition, since), PATIENCE).get(partition);
    return first == null ? end : first.offset();
  }

  @Override
  public boolean poll(FlowRecord flow) throws BadInputException {
    try {
      while (fetched.hasNext() || fetch()) {
        ConsumerRecord<byte[], byte[]> record = fetched.next();
        PartitionPosition position = requireNonNull(positions.get(record.partition()));
        if (record.offset() >= position.next) {
          position.delivered(record.offset(), record.timestamp());
          arrival = Math.max(0, record.timestamp());
          if (read(record.value(), flow)) {
            return true;
          }
          unreadable++;
        } else if (record.timestamp() != position.last) {
          afterTruncation(partition(record.partition()), position);
          seek();
        }
      }
      return false;
    } catch (KafkaException e) {
      throw failure(topic, e);
    }
  }

  private boolean read(byte @Nullable [] json, FlowRecord flow) {
    if (json == null
        || json.length > LARGEST_RECORD
        || !parser.read(new String(json, UTF_8), flow)) {
      return false;
    }
    Prefix exporter = rates.fixedRates().isEmpty() ? null : parser.exporter();
    double rate = rates.rate(exporter, (double) parser.statedRate());
    unknownRates += rate == 0 ? 1 : 0;
    flow.samplingRate = Math.max(1, rate);
    return true;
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
      e.partitions().forEach(partition -> relocate(partition, e instanceof LogTruncationException));
      seek();
    }
    return fetched.hasNext();
  }

  /** Finds where to go on in a partition that does not have the offset asked for. */
  private void relocate(TopicPartition partition, boolean truncated) {
    PartitionPosition position = requireNonNull(positions.get(partition.partition()));
    long first = consumer.beginningOffsets(Set.of(partition), PATIENCE).getOrDefault(partition, 0L);
    if (truncated || first <= position.resumeAt()) {
      afterTruncation(partition, position);
    } else {
      retentionGaps += first > position.next ? 1 : 0;
      position.next = first;
      position.last = PartitionPosition.NONE;
    }
  }

  /** What is left of the delivered records must not come again, and all of it is older. */
  private void afterTruncation(TopicPartition partition, PartitionPosition position) {
    long since = position.newest == PartitionPosition.NONE ? Long.MAX_VALUE : position.newest + 1;
    position.next = offsetAt(partition, since);
    position.last = PartitionPosition.NONE;
    truncations++;
    if (!ends.isEmpty()) {
      ends = consumer.endOffsets(consumer.assignment(), PATIENCE);
    }
  }

  @Override
  public long arrival() {
    return arrival;
  }

  @Override
  public Optional<String> position() {
    return Optional.of(PartitionPosition.spell(positions));
  }

  /** A commit that fails costs nothing but a longer replay for a host without the position. */
  @Override
  public void release(String position) {
    Map<TopicPartition, OffsetAndMetadata> offsets = new HashMap<>();
    try {
      PartitionPosition.parse(place(topic), position)
          .forEach((number, at) -> offsets.put(partition(number), new OffsetAndMetadata(at.next)));
      offsets.keySet().retainAll(consumer.assignment());
      consumer.commitSync(offsets, Duration.ofSeconds(2));
    } catch (KafkaException | BadInputException e) {
      failedCommits++;
    }
  }

  @Override
  public Set<String> shards() {
    Set<String> shards = new TreeSet<>();
    positions
        .keySet()
        .forEach(number -> shards.add(partition(number) + " of the group " + topic.group()));
    return shards;
  }

  @Override
  public Map<String, Long> counters() {
    return Map.of(
        "unreadable_records", unreadable,
        "retention_gaps", retentionGaps,
        "truncations", truncations,
        "unknown_rate", unknownRates,
        "failed_commits", failedCommits);
  }

  @Override
  public long unreadable() {
    return unreadable;
  }

  @Override
  public long gaps() {
    return retentionGaps + truncations;
  }

  private static String place(Topic topic) {
    return "Kafka topic " + topic.name();
  }

  private TopicPartition partition(int number) {
    return new TopicPartition(topic.name(), number);
  }

  /** The client's own messages may quote its properties, and so a password. */
  private static BadInputException failure(Topic topic, KafkaException e) {
    return new BadInputException(
        place(topic),
        "it cannot be read from %s (%s)"
            .formatted(
                String.join(", ", topic.brokers()),
                Throwables.getRootCause(e).getClass().getSimpleName()),
        "check the brokers, and the TLS and SASL settings in kafka-properties");
  }

  @Override
  public void close() {
    consumer.close(CLOSING);
    metadata.close(CLOSING);
  }
}
