#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

struct job { int id; const char *name; int sizes[3]; };

static pthread_mutex_t queue_lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t queue_filled = PTHREAD_COND_INITIALIZER;

static void *idle_worker(void *unused) {
  int jobs_done = 0;
  pthread_mutex_lock(&queue_lock);
  while (jobs_done == 0) pthread_cond_wait(&queue_filled, &queue_lock);
  return unused;
}

static int split(const struct job *job, int size) {
  int half = size / 2;
  if (half == 0) abort();
  return split(job, half) + 1;
}

static void *busy_worker(void *unused) {
  struct job job = {7, "resize (thumbnail) at 2x", {8, 64, 512}};
  sleep(1);
  split(&job, job.sizes[0]);
  return unused;
}

int main(void) {
  pthread_t threads[8];
  for (int i = 0; i < 8; i++) pthread_create(&threads[i], NULL, i == 5 ? busy_worker : idle_worker, NULL);
  return pthread_join(threads[5], NULL);
}
