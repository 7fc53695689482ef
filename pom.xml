<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.bloomery</groupId>
    <artifactId>bloomery-all</artifactId>
    <version>${revision}</version>
    <relativePath>pom-all.xml</relativePath>
  </parent>
  <artifactId>bloomery</artifactId>

  <name>Bloomery</name>
  <description>An embedded LSM key-value store with one Bloom filter block per SSTable.</description>

  <properties>
    <!-- Empty it for a default JVM, whose optimizing compiler can bring out races. -->
    <jvmFlags>${shortTestFlags}</jvmFlags>
    <!-- Chronicle logs through SLF4J, which would warn that the tests have no binding. -->
    <argLine>${storeTestFlags} ${jvmFlags} -Dslf4j.internal.verbosity=ERROR</argLine>
  </properties>

  <dependencies>
    <dependency>
      <groupId>com.dynatrace.hash4j</groupId>
      <artifactId>hash4j</artifactId>
      <version>0.31.0</version>
    </dependency>
    <dependency>
      <groupId>org.jspecify</groupId>
      <artifactId>jspecify</artifactId>
      <version>1.0.1</version>
    </dependency>

    <!-- Only for ReadMode.MAPPED. -->
    <dependency>
      <groupId>net.openhft</groupId>
      <artifactId>chronicle-bytes</artifactId>
      <optional>true</optional>
      <exclusions>
        <!-- A usage reporter. -->
        <exclusion>
          <groupId>net.openhft</groupId>
          <artifactId>chronicle-analytics</artifactId>
        </exclusion>
        <!-- Native bindings for calls that reading never makes. -->
        <exclusion>
          <groupId>net.java.dev.jna</groupId>
          <artifactId>*</artifactId>
        </exclusion>
        <exclusion>
          <groupId>com.github.jnr</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
  </dependencies>

  <build>
    <directory>${project.basedir}/target</directory>
    <resources>
      <resource>
        <directory>.</directory>
        <targetPath>META-INF/bloomery</targetPath>
        <includes>
          <include>LICENSE</include>
        </includes>
      </resource>
    </resources>
  </build>

  <profiles>
    <!-- What the launcher's build leaves out, so that a first run downloads less. -->
    <profile>
      <id>whole</id>
      <activation>
        <property>
          <name>!toolOnly</name>
        </property>
      </activation>
      <dependencies>
        <dependency>
          <groupId>com.tngtech.archunit</groupId>
          <artifactId>archunit</artifactId>
          <scope>test</scope>
        </dependency>
        <dependency>
          <groupId>org.ow2.asm</groupId>
          <artifactId>asm</artifactId>
          <version>9.10.1</version>
          <scope>test</scope>
        </dependency>
        <dependency>
          <groupId>com.code-intelligence</groupId>
          <artifactId>jazzer</artifactId>
          <version>0.30.0</version>
          <scope>test</scope>
        </dependency>
        <dependency>
          <groupId>at.yawk.lz4</groupId>
          <artifactId>lz4-java</artifactId>
          <version>1.14.1</version>
          <scope>test</scope>
        </dependency>
        <!-- Before Jimfs, which would bring an older Guava. -->
        <dependency>
          <groupId>com.google.guava</groupId>
          <artifactId>guava-testlib</artifactId>
          <version>33.8.0-jre</version>
          <scope>test</scope>
        </dependency>
        <dependency>
          <groupId>com.google.jimfs</groupId>
          <artifactId>jimfs</artifactId>
          <version>1.3.1</version>
          <scope>test</scope>
        </dependency>
        <dependency>
          <groupId>io.micrometer</groupId>
          <artifactId>micrometer-core</artifactId>
          <version>1.18.0</version>
          <scope>test</scope>
        </dependency>
        <dependency>
          <groupId>tools.jackson.core</groupId>
          <artifactId>jackson-databind</artifactId>
          <version>3.3.0</version>
          <scope>test</scope>
        </dependency>
      </dependencies>
      <build>
        <plugins>
          <plugin>
            <groupId>org.codehaus.mojo</groupId>
            <artifactId>flatten-maven-plugin</artifactId>
          </plugin>
          <plugin>
            <artifactId>maven-source-plugin</artifactId>
            <version>3.4.0</version>
            <executions>
              <execution>
                <goals>
                  <goal>jar-no-fork</goal>
                </goals>
              </execution>
            </executions>
          </plugin>
          <plugin>
            <artifactId>maven-javadoc-plugin</artifactId>
            <version>3.12.0</version>
            <configuration>
              <doclint>all,-missing</doclint>
              <notimestamp>true</notimestamp>
              <quiet>true</quiet>
              <detectOfflineLinks>false</detectOfflineLinks>
              <excludePackageNames>io.bloomery.internal.*</excludePackageNames>
              <bottom>Apache License 2.0</bottom>
            </configuration>
            <executions>
              <execution>
                <goals>
                  <goal>jar</goal>
                </goals>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
