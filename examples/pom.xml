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

  <artifactId>examples</artifactId>
  <description>Runnable examples of the Java API.</description>

  <properties>
    <module.name>org.sepia.examples</module.name>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.sepia</groupId>
      <artifactId>input-peer</artifactId>
    </dependency>
    <dependency>
      <groupId>org.sepia</groupId>
      <artifactId>sepia-protocols</artifactId>
    </dependency>
    <dependency>
      <groupId>org.sepia</groupId>
      <artifactId>sepia-cli</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.tngtech.archunit</groupId>
      <artifactId>archunit</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.sepia</groupId>
      <artifactId>sepia-test-support</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <!-- The manual names this jar. -->
    <finalName>examples</finalName>
  </build>
</project>
