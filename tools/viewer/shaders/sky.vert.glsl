// A cube about the camera, pushed to the far plane.
layout(location = 0) in vec3 position;

out vec3 ray;

void main() {
    ray = position;
    gl_Position = hw_clip(position * 100.0).xyww;
}
