package org.sepia.inputpeer.internal.feed;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.sepia.inputpeer.internal.feed.EventWindowsFixture.batch;
import static org.sepia.inputpeer.internal.feed.EventWindowsFixture.ports;

import com.google.common.base.Splitter;
import com.google.common.collect.Lists;
import com.google.common.primitives.Ints;
import com.google.common.util.concurrent.Futures;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.Writer;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import kafka.tools.StorageTool;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.common.utils.Time;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.sepia.capture.internal.BadInputException;
import org.sepia.capture.internal.exports.ExportOptions;
import org.sepia.capture.internal.flow.FlowRecord;
import org.sepia.capture.internal.kafka.KafkaFlows;
import org.sepia.capture.internal.kafka.Topic;
import org.sepia.capture.internal.stream.FlowSource;
import org.sepia.capture.internal.stream.FlowStream;
import org.sepia.testsupport.Jvm;

/** Against a real broker on loopback, which asks for a password, in the clear or over TLS. */
@Timeout(120)
class KafkaTest {
  private static final String LOGIN =
      "org.apache.kafka.common.security.plain.PlainLoginModule required username=\"sepia\" password=\"open-sesame\"";
  private static final Properties CLIENT = new Properties();
  private static final Deque<AutoCloseable> RUNNING = new ArrayDeque<>();

  private static final Properties TLS = new Properties();

  private final EventWindowsFixture fixture;

  KafkaTest(@TempDir Path folder) {
    fixture = new EventWindowsFixture(folder);
  }

  @BeforeAll
  static void startBroker(@TempDir Path folder) throws Exception {
    Properties server = new Properties();
    try (ServerSocket one = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
        ServerSocket two = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
        ServerSocket three = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      String broker = "127.0.0.1:" + one.getLocalPort();
      String controller = "127.0.0.1:" + two.getLocalPort();
      String tls = "127.0.0.1:" + three.getLocalPort();
      server.put(
          "listeners",
          "SASL_PLAINTEXT://%s,CONTROLLER://%s,SASL_SSL://%s".formatted(broker, controller, tls));
      TLS.put("bootstrap.servers", tls);
      server.put("controller.quorum.voters", "1@" + controller);
      CLIENT.put("bootstrap.servers", broker);
    }
    server.put("node.id", "1");
    server.put("process.roles", "broker,controller");
    server.put("controller.listener.names", "CONTROLLER");
    server.put("inter.broker.listener.name", "SASL_PLAINTEXT");
    server.put(
        "listener.security.protocol.map",
        "SASL_PLAINTEXT:SASL_PLAINTEXT,CONTROLLER:PLAINTEXT,SASL_SSL:SASL_SSL");
    server.put("sasl.enabled.mechanisms", "PLAIN");
    server.put("sasl.mechanism.inter.broker.protocol", "PLAIN");
    server.put(
        "listener.name.sasl_plaintext.plain.sasl.jaas.config",
        LOGIN + " user_sepia=\"open-sesame\";");
    server.put(
        "listener.name.sasl_ssl.plain.sasl.jaas.config", LOGIN + " user_sepia=\"open-sesame\";");
    String keys = selfSigned(folder.resolve("broker.p12")).toString();
    server.put("ssl.keystore.location", keys);
    server.put("ssl.keystore.password", "test-only");
    TLS.put("security.protocol", "SASL_SSL");
    TLS.put("ssl.truststore.location", keys);
    TLS.put("ssl.truststore.password", "test-only");
    server.put("log.retention.ms", "-1");
    server.put("auto.create.topics.enable", "false");
    server.put("log.dirs", folder.resolve("log").toString());
    server.put("log.cleaner.dedupe.buffer.size", "2097152");
    server.put("offsets.topic.replication.factor", "1");
    server.put("offsets.topic.num.partitions", "1");
    CLIENT.put("security.protocol", "SASL_PLAINTEXT");
    CLIENT.put("sasl.mechanism", "PLAIN");
    CLIENT.put("sasl.jaas.config", LOGIN + ";");
    String[] format = {
      "format",
      "-t",
      Uuid.randomUuid().toString(),
      "-c",
      store(server, folder.resolve("server")).toString()
    };
    assertThat(StorageTool.execute(format, new PrintStream(OutputStream.nullOutputStream())))
        .isZero();
    KafkaRaftServer kafka = new KafkaRaftServer(KafkaConfig.fromProps(server), Time.SYSTEM);
    RUNNING.push(kafka::shutdown);
    kafka.startup();
  }

  private static Path selfSigned(Path file) throws Exception {
    List<String> command = Lists.newArrayList("-keystore", file.toString());

    Splitter.on(' ')
        .split("-genkeypair -keyalg EC -dname CN=broker -ext san=ip:127.0.0.1 -storepass test-only")
        .forEach(command::add);
    assertThat(Jvm.tool("keytool", command).start().waitFor()).isZero();
    return file;
  }

  @AfterAll
  static void stop() throws Exception {
    while (!RUNNING.isEmpty()) {
      RUNNING.pop().close();
    }
  }

  private static Path store(Properties properties, Path file) throws IOException {
    try (Writer out = Files.newBufferedWriter(file)) {
      properties.store(out, null);
    }
    return Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-------"));
  }

  private FlowSource source(String options) throws IOException {
    store(CLIENT, fixture.folder.resolve("kafka.properties"));
    return fixture
        .setup(
            "kafka = \"%s\"\nkafka-properties = \"kafka.properties\"\n%s"
                .formatted(CLIENT.get("bootstrap.servers"), options))
        .sources()
        .get(0);
  }

  /** Flows of one packet in ten, spread over three partitions, and a message that is none. */
  private static void produce(int second, int port, int flows) {
    String json =
        "{\"time_flow_end_ns\":%s000000,\"sampling_rate\":10,\"packets\":1,\"src_addr\":\"192.0.2.1\",\"proto\":\"TCP\",\"dst_port\":%s}"
            .formatted(EventWindowsFixture.millis(second), port);
    try (KafkaProducer<String, String> producer =
        new KafkaProducer<>(CLIENT, new StringSerializer(), new StringSerializer())) {
      for (int i = 0; i <= flows; i++) {
        var unused =
            producer.send(
                new ProducerRecord<>("flow-messages", i % 3, null, i < flows ? json : "{"));
      }
    }
  }

  private EventWindows start(String options) throws IOException {
    EventWindows windows = fixture.start("", source(options));
    RUNNING.push(windows::close);
    return windows;
  }

  /** The source asks the broker at most every 100 ms of real time, and is taken at its word. */
  private void runAt(int second, EventWindows windows) throws InterruptedException {
    for (int round = 0; round < 2; round++) {
      Thread.sleep(110);
      fixture.runAt(second + round, windows);
    }
    assertThat(windows.problems()).isEmpty();
  }

  private static long committed(Admin admin) throws Exception {
    return admin
        .listConsumerGroupOffsets("sepia-flows")
        .partitionsToOffsetAndMetadata()
        .get()
        .values()
        .stream()
        .mapToLong(offset -> offset.offset())
        .sum();
  }

  @Test
  void offsetsWaitForTheJournalSoThatCrashesAndDividedPartitionsLoseNothing() throws Exception {
    try (Admin admin = Admin.create(CLIENT)) {
      admin.createTopics(List.of(new NewTopic("flow-messages", 3, (short) 1))).all().get();
      produce(1, 80, 3000);
      EventWindows crashing = start("");
      runAt(2, crashing);
      assertThat(committed(admin)).isZero();

      EventWindows resumed = start("");
      runAt(60, resumed);
      produce(59, 80, 300);
      produce(61, 443, 600);
      runAt(70, resumed);
      assertThat(ports(EventWindowsFixture.reading(resumed, 0))).isEqualTo(Map.of(80, 33_000L));
      assertThat(resumed.leftOut()).containsEntry("unreadable_records", 3L);
      assertThat(committed(admin)).isZero();
      resumed.journalled(batch(0));
      runAt(72, resumed);
      assertThat(committed(admin)).isEqualTo(3001);

      // Two other hosts take over in the middle of a window, with only the group's offsets.
      long packets = 0;
      for (String partitions : List.of("[0]", "[1, 2]")) {
        Files.delete(fixture.folder.resolve("feed.json"));
        fixture.now = batch(90).start();
        EventWindows member = start("kafka-partitions = " + partitions);
        runAt(130, member);
        packets += ports(EventWindowsFixture.reading(member, 60)).getOrDefault(443, 0L);
      }
      assertThat(packets).isEqualTo(6000);
    }
  }

  private static void create(Admin admin, String topic) throws Exception {
    admin.createTopics(List.of(new NewTopic(topic, 1, (short) 1))).all().get();
    awaitLeader(admin, new TopicPartition(topic, 0));
  }

  /** The controller answers before the broker has heard. */
  private static void awaitLeader(Admin admin, TopicPartition partition) throws Exception {
    while (true) {
      try {
        admin.listOffsets(Map.of(partition, OffsetSpec.latest())).all().get();
        return;
      } catch (ExecutionException e) {
        Thread.sleep(20);
      }
    }
  }

  /** For each second a flow to that port, which ended and was sent then. */
  private static void send(String topic, int partition, String more, int... seconds) {
    try (KafkaProducer<String, String> producer =
        new KafkaProducer<>(CLIENT, new StringSerializer(), new StringSerializer())) {
      for (int second : seconds) {
        long millis = EventWindowsFixture.millis(second);
        String json =
            "{%s\"time_received_ns\":%s000000,\"packets\":1,\"src_addr\":\"192.0.2.1\",\"proto\":\"TCP\",\"src_port\":9,\"dst_port\":%s}"
                .formatted(more, millis, second);
        Futures.getUnchecked(
            producer.send(new ProducerRecord<>(topic, partition, millis, null, json)));
      }
    }
  }

  /** Each look at its clock is a second later, so that it asks the broker in every round. */
  private FlowStream open(String topic, @Nullable String position) throws Exception {
    Path properties = store(CLIENT, fixture.folder.resolve("kafka.properties"));
    List<String> brokers = List.of(CLIENT.getProperty("bootstrap.servers"));
    AtomicLong millis = new AtomicLong(EventWindowsFixture.millis(0));
    InstantSource time = () -> Instant.ofEpochMilli(millis.addAndGet(1000));
    return new KafkaFlows(
        new Topic(brokers, topic, topic, Set.of(), properties),
        ExportOptions.DEFAULT,
        time.withZone(ZoneOffset.UTC),
        position);
  }

  private static List<Integer> drain(FlowStream stream) throws BadInputException {
    List<Integer> ports = new ArrayList<>();
    for (FlowRecord flow = new FlowRecord(); stream.poll(flow); ) {
      ports.add(flow.dstPort);
    }
    return ports;
  }

  /** One broker cannot lose an election, so the topic is made anew with what would be left. */
  @ParameterizedTest
  @CsvSource({"short,3,1", "refilled,3,5", "anew,0,2"})
  void afterATruncationNothingComesTwiceAndNothingNewIsMissed(String topic, int left, int added)
      throws Exception {
    try (Admin admin = Admin.create(CLIENT)) {
      create(admin, topic);
      send(topic, 0, "", 1, 2, 3, 4, 5, 6);
      String position;
      try (FlowStream stream = open(topic, null)) {
        assertThat(drain(stream)).hasSize(6);
        position = stream.position().orElseThrow();
      }
      admin.deleteTopics(List.of(topic)).all().get();
      while (admin.listTopics().names().get().contains(topic)) {
        Thread.sleep(20);
      }
      create(admin, topic);
      int[] fresh = IntStream.range(10, 10 + added).toArray();
      send(topic, 0, "", Ints.concat(IntStream.rangeClosed(1, left).toArray(), fresh));
      try (FlowStream stream = open(topic, position)) {
        assertThat(drain(stream)).isEqualTo(Ints.asList(fresh));
        assertThat(stream.counters()).containsEntry("truncations", 1L);
        assertThat(stream.gaps()).isOne();
      }
    }
  }

  @Test
  void aNewPartitionIsReadInTheNextRoundAndAPositionOfVersion1IsResumed() throws Exception {
    try (Admin admin = Admin.create(CLIENT)) {
      create(admin, "growing");
      send("growing", 0, "", 1, 2);
      try (FlowStream stream = open("growing", "0:1")) {
        assertThat(drain(stream)).containsExactly(2);
        admin.createPartitions(Map.of("growing", NewPartitions.increaseTo(2))).all().get();
        awaitLeader(admin, new TopicPartition("growing", 1));
        send("growing", 1, "", 3, 4);
        assertThat(drain(stream)).containsExactly(3, 4);
        assertThat(stream.gaps()).isZero();
      }
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2})
  void aWindowIsPartialIfRetentionTookARecordThatWasNotRead(int deleted) throws Exception {
    String topic = "retained-" + deleted;
    try (Admin admin = Admin.create(CLIENT)) {
      create(admin, topic);
      send(topic, 0, "", 1);
      fixture.now = batch(60).start();
      String options = "kafka-topic = '" + topic + "'";
      EventWindows before = fixture.start("", source(options));
      runAt(70, before);
      before.journalled(batch(0));
      before.close();
      send(topic, 0, "", 72, 73);
      admin
          .deleteRecords(
              Map.of(new TopicPartition(topic, 0), RecordsToDelete.beforeOffset(deleted)))
          .all()
          .get();
      EventWindows after = start(options);
      runAt(130, after);
      assertThat(after.leftOut()).containsEntry("retention_gaps", deleted - 1L);
      if (deleted == 1) {
        assertThat(ports(EventWindowsFixture.reading(after, 60))).containsOnlyKeys(72, 73);
      } else {
        assertThatThrownBy(() -> after.read(batch(60))).hasMessageContaining("missed some");
      }
    }
  }

  @Test
  void overTlsRatesAreFilledInOrCountedAsUnknownAndAStrangeBrokerIsRefused() throws Exception {
    try (Admin admin = Admin.create(CLIENT)) {
      create(admin, "rates");
    }
    send("rates", 0, "\"sampling_rate\":0,", 1);
    send("rates", 0, "\"sampling_rate\":10,", 2);
    send("rates", 0, "\"sampling_rate\":10,\"sampler_address\":\"192.0.2.9\",", 3);
    Properties client = new Properties();
    client.putAll(CLIENT);
    client.putAll(TLS);
    Path file = store(client, fixture.folder.resolve("tls.properties"));
    String keys =
        "kafka = '%s'\nkafka-properties = 'tls.properties'\nkafka-topic = 'rates'\n"
            .formatted(TLS.get("bootstrap.servers"));
    FlowSource plain = fixture.setup(keys).sources().get(0);
    FlowSource rated =
        fixture.setup(keys + "sampling-rate = ['100', '192.0.2.8/30=1000']").sources().get(0);
    for (FlowSource source : List.of(plain, rated)) {
      try (FlowStream stream = source.opener().open("0:0")) {
        List<Long> packets = new ArrayList<>();
        for (FlowRecord flow = new FlowRecord(); stream.poll(flow); ) {
          packets.add(flow.scaledPackets());
        }
        boolean set = source.equals(rated);
        assertThat(packets).isEqualTo(set ? List.of(100L, 10L, 1000L) : List.of(1L, 10L, 10L));
        assertThat(stream.counters()).containsEntry("unknown_rate", set ? 0L : 1L);
      }
    }
    client.remove("ssl.truststore.location");
    client.remove("ssl.truststore.password");
    store(client, file);
    assertThatThrownBy(() -> plain.opener().open(null)).hasMessageContaining("CertPath");
  }

  @Test
  void aWrongPasswordIsReportedAndNotQuoted() throws Exception {
    FlowSource source = source("");
    Path file = fixture.folder.resolve("kafka.properties");
    Files.writeString(file, Files.readString(file).replace("open-sesame", "open-barley"));
    assertThatThrownBy(() -> source.opener().open(null))
        .hasMessageContaining("SaslAuthenticationException")
        .hasMessageNotContaining("barley");
    Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-r--r--"));
    assertThatThrownBy(() -> source.opener().open(null)).hasMessageContaining("chmod");
  }
}
