/** The playhead. Where there is a video, that keeps the time. */

import { clamp, notify } from "#dom";
import { first, frameAt, last, times, videoUrl } from "#recording";

const INTO_FRAME = 1e-3; // seconds, so that rounding never shows the frame before

/** Dispatches `change` whenever the playhead moves, starts or stops. */
export class Player extends EventTarget {
  time = first;
  speed = 1;
  isPlaying = false;
  #until = last;
  #request = 0;
  /** @type {HTMLVideoElement | null} */
  #video = null;

  /** @param {HTMLVideoElement} video */
  constructor(video) {
    super();
    if (!videoUrl) return;
    this.#video = Object.assign(video, { src: videoUrl, hidden: false });
    video.addEventListener("loadedmetadata", () => this.#changed());
    video.addEventListener("error", () => {
      this.#video = null;
      notify("This browser cannot play H.264 video, so only the skeletons are shown.");
    });
  }

  get frame() {
    return frameAt(this.time);
  }

  /**
   * Stop at this time.
   * @param {number} time
   */
  seek(time) {
    cancelAnimationFrame(this.#request);
    this.isPlaying = false;
    this.time = clamp(time, first, last);
    this.#video?.pause();
    if (this.#video) this.#video.currentTime = this.time - first + INTO_FRAME;
    this.#changed();
  }

  /** @param {number} frames */
  step(frames) {
    this.seek(times[clamp(this.frame + frames, 0, times.length - 1)]);
  }

  play(from = this.time < last ? this.time : first, until = last) {
    this.seek(from);
    this.isPlaying = true;
    this.#until = Math.min(until, last);
    this.#video?.play().catch(() => {}); // rejected when a seek comes first
    this.#advance(performance.now());
  }

  /** @param {number} speed */
  setSpeed(speed) {
    this.speed = speed;
    if (this.#video) this.#video.playbackRate = speed;
    this.#changed();
  }

  /** @param {number} before milliseconds, when the playhead last moved */
  #advance(before) {
    this.#request = requestAnimationFrame((now) => {
      const elapsed = (Math.max(now - before, 0) / 1000) * this.speed;
      this.time = this.#video ? first + this.#video.currentTime : this.time + elapsed;
      if (this.time >= this.#until || this.#video?.ended) return this.seek(this.#until);
      this.#advance(now);
      this.#changed();
    });
  }

  #changed() {
    this.dispatchEvent(new Event("change"));
  }
}
