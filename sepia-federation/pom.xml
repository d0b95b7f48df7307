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

  <artifactId>sepia-federation</artifactId>
  <description>Members, keys, editions, jobs and their terms.</description>

  <properties>
    <module.name>org.sepia.federation</module.name>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.sepia</groupId>
      <artifactId>sepia-files</artifactId>
    </dependency>
    <dependency>
      <groupId>org.sepia</groupId>
      <artifactId>sepia-core</artifactId>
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
      <groupId>org.tomlj</groupId>
      <artifactId>tomlj</artifactId>
    </dependency>
    <dependency>
      <groupId>org.bouncycastle</groupId>
      <artifactId>bcpkix-jdk18on</artifactId>
    </dependency>
    <dependency>
      <groupId>org.sepia</groupId>
      <artifactId>sepia-test-support</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.sepia</groupId>
      <artifactId>sepia-protocols</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
