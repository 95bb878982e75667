# Services as they are written for DynamoDB Local and for Google's emulator, with only the image
# changed. Build it first, in Dowser's checkout: docker build -t dowser .
services:
  dynamodb:
    image: dowser
    pull_policy: never
    command: -jar DynamoDBLocal.jar -sharedDb -dbPath ./data
    working_dir: /home/dynamodblocal
    ports: ["127.0.0.1:8000:8000"]
    volumes: ["dynamodb:/home/dynamodblocal/data"]

  datastore:
    image: dowser
    pull_policy: never
    command: gcloud beta emulators datastore start --project=shop --host-port=0.0.0.0:8081
    ports: ["127.0.0.1:8081:8081"]

volumes:
  dynamodb:
