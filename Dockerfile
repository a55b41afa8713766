FROM python:3.11-slim

ENV PYTHONUNBUFFERED=1 PIP_NO_CACHE_DIR=1 PIP_DISABLE_PIP_VERSION_CHECK=1 FLOWAI_DATA_DIR=/data
RUN useradd --uid 10001 --create-home flowai && install -d -o flowai -g flowai -m 700 /data

COPY requirements.txt /src/
RUN pip install -r /src/requirements.txt
COPY . /src
RUN pip install --no-deps /src

USER 10001
WORKDIR /home/flowai
EXPOSE 8000
CMD ["flowai", "web", "--host", "0.0.0.0", "--port", "8000"]
