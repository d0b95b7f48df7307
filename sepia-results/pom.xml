<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
    xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>org.sepia</groupId>
    <artifactId>sepia</artifactId>
    <version>1.1.0</version>
  </parent>

  <artifactId>sepia-results</artifactId>
  <description>What a member does with results: history, anomalies, outputs and the report.</description>

  <properties>
    <module.name>org.sepia.results</module.name>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.sepia</groupId>
      <artifactId>sepia-daemon</artifactId>
    </dependency>
    <dependency>
      <groupId>org.sepia</groupId>
      <artifactId>capture-node</artifactId>
    </dependency>
    <dependency>
      <groupId>com.google.guava</groupId>
      <artifactId>guava</artifactId>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-api</artifactId>
    </dependency>
    <dependency>
      <groupId>com.fasterxml.jackson.dataformat</groupId>
      <artifactId>jackson-dataformat-csv</artifactId>
    </dependency>
    <dependency>
      <groupId>org.sepia</groupId>
      <artifactId>sepia-protocols</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.sepia</groupId>
      <artifactId>sepia-test-support</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.webjars.npm</groupId>
      <artifactId>uplot</artifactId>
    </dependency>
    <dependency>
      <groupId>org.seleniumhq.selenium</groupId>
      <artifactId>selenium-chrome-driver</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
