FROM debian:12 AS build
COPY . /source
RUN apt-get update -qq \
 && apt-get install -y -qq --no-install-recommends ca-certificates \
 && /source/scripts/stage /stage
RUN ln -s dowser /stage/bin/gcloud && ln -s dowser /stage/bin/java

FROM alpine:3
# The user and the folder are those of DynamoDB Local's image, whose volumes then fit. Health checks
# written for other emulators use curl or bash.
RUN apk add --no-cache bash curl net-tools \
 && adduser -D -u 1000 dynamodblocal \
 && install -d -o dynamodblocal /home/dynamodblocal/data /opt/data
COPY --from=build /stage /usr/local
COPY packages/docker/ /usr/local/bin/
USER 1000
WORKDIR /home/dynamodblocal
ENV DOWSER_HOST=0.0.0.0
EXPOSE 8000 8081
HEALTHCHECK --interval=2s --timeout=2s CMD ["dowser-health"]
ENTRYPOINT ["dowser-entrypoint"]
CMD ["-jar", "DynamoDBLocal.jar", "-inMemory"]
